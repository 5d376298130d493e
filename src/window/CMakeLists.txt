loopscope_library(window USES family)
