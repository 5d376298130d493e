loopscope_library(timeline USES base trace PkgConfig::JANSSON ZLIB::ZLIB)
