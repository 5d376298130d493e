loopscope_library(platform USES base)
