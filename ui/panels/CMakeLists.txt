loopscope_library(ui_panels USES ui_scene narrate PkgConfig::JANSSON m)
