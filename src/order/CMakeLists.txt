loopscope_library(order USES words)
