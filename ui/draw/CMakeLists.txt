loopscope_library(ui_draw USES trace lang m)
