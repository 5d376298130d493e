loopscope_library(report USES base timeline PkgConfig::JANSSON)
