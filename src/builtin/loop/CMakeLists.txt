loopscope_library(loop USES base trace PkgConfig::UV m)
