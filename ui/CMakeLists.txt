loopscope_library(ui USES timeline run report PkgConfig::CURSES PkgConfig::UV PkgConfig::JANSSON m)
loopscope_embed(ui example_files ${PROJECT_SOURCE_DIR}/examples *.js *.mjs)
loopscope_embed(ui export_files ${CMAKE_CURRENT_SOURCE_DIR}/export/page *.js *.css)
