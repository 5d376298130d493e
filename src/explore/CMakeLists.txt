loopscope_library(explore USES run report match)
