loopscope_library(playback USES words)
