loopscope_library(ui_lesson USES ui_scene run)
