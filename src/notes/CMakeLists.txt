loopscope_library(notes USES words PkgConfig::JANSSON)
