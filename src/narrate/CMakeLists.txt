loopscope_library(narrate USES playback)
