loopscope_library(trace USES base ZLIB::ZLIB)
