loopscope_library(family USES timeline PkgConfig::JANSSON)
