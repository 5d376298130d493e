loopscope_library(run USES timeline PkgConfig::UV)
