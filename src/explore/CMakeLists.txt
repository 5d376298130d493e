loopscope_library(explore USES run words)
