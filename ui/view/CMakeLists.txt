loopscope_library(ui_view USES ui_panels m)
