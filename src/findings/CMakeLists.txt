loopscope_library(findings USES order)
