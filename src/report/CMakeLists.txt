loopscope_library(report USES findings outline PkgConfig::JANSSON)
