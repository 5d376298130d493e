loopscope_library(ui_input USES ui_draw)
