loopscope_library(outline USES family words)
