loopscope_library(notes USES timeline PkgConfig::JANSSON)
