loopscope_library(match USES family)
