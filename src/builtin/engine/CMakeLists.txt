loopscope_library(engine USES platform)
target_link_libraries(engine PRIVATE PkgConfig::MOZJS)
# SpiderMonkey is built without either.
target_compile_options(engine PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions>")
loopscope_embed(engine engine_scripts ${CMAKE_CURRENT_SOURCE_DIR}/js *.js ../../../trace/preview.js)
