loopscope_library(ui_overview USES ui_scene outline)
