loopscope_library(runtime USES base trace loop engine)
loopscope_embed(runtime runtime_scripts ${CMAKE_CURRENT_SOURCE_DIR}/js *.js)
