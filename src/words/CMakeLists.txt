loopscope_library(words USES timeline)
