loopscope_library(storage USES platform)
