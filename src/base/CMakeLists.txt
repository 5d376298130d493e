loopscope_library(base USES ${UNISTRING_LIBRARY} PkgConfig::JANSSON)
