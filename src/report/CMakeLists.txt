loopscope_library(report USES findings outline match PkgConfig::JANSSON)
