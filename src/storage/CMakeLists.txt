loopscope_library(storage USES lang)
