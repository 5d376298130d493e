loopscope_library(ui_scene USES ui_draw playback notes m)
