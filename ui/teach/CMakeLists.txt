loopscope_library(ui_teach USES ui_session ui_lesson)
