loopscope_library(retest USES explore report match)
