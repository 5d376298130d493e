loopscope_library(engine USES platform)
target_link_libraries(engine PRIVATE PkgConfig::MOZJS)
# SpiderMonkey is built without either.
target_compile_options(engine PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions>")
loopscope_embed(engine engine_scripts ${CMAKE_CURRENT_SOURCE_DIR}/js *.js ../../../trace/preview.js)

add_executable(precompile precompile/main.cpp)
target_link_libraries(precompile PRIVATE PkgConfig::MOZJS)
target_compile_options(precompile PRIVATE -fno-rtti -fno-exceptions)
add_custom_command(OUTPUT precompiled.cpp COMMAND precompile precompiled.cpp DEPENDS precompile)
target_sources(engine PRIVATE precompiled.cpp)
