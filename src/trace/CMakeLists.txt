loopscope_library(trace USES storage ZLIB::ZLIB)
