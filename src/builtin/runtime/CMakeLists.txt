loopscope_library(runtime USES loop engine door PkgConfig::GUMBO)
loopscope_embed(runtime runtime_scripts ${CMAKE_CURRENT_SOURCE_DIR}/js *.js)
