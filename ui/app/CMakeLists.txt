loopscope_library(ui_app USES ui_term ui_home ui_teach)
