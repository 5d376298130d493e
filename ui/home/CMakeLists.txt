loopscope_library(ui_home USES ui_view ui_input ui_lesson)
loopscope_embed(ui_home example_files ${PROJECT_SOURCE_DIR}/examples *.js *.mjs)
