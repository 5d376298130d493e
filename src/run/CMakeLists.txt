loopscope_library(run USES base trace timeline PkgConfig::UV PkgConfig::JANSSON)
