loopscope_library(timeline USES trace lang)
