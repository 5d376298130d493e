loopscope_library(report USES findings PkgConfig::JANSSON)
