find_package(Threads REQUIRED)
loopscope_library(watchdog USES trace Threads::Threads)
