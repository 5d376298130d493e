loopscope_library(ui_export USES ui_view ui_lesson outline PkgConfig::JANSSON)
loopscope_embed(ui_export export_files ${CMAKE_CURRENT_SOURCE_DIR}/page *.js *.css *.html)
