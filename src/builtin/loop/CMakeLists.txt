loopscope_library(loop USES trace watchdog PkgConfig::UV m)
