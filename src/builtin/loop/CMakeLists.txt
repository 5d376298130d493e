loopscope_library(loop USES trace PkgConfig::UV m)
