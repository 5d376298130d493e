if(NOT MOZJS_FOUND)
  message(WARNING "SpiderMonkey was not found, so this build will not have the built-in loop. "
                  "Install libmozjs-128-dev or libmozjs-102-dev.")
  return()
endif()

foreach(folder engine loop runtime)
  add_subdirectory(${folder})
  target_compile_options(${folder} PRIVATE ${PRODUCER_TUNING})
endforeach()

add_executable(loopscope-builtin main.c)
target_link_libraries(loopscope-builtin PRIVATE runtime)
target_link_options(loopscope-builtin PRIVATE -Wl,--as-needed)
set_target_properties(loopscope-builtin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PRODUCERS_FOLDER})
loopscope_sanitize(loopscope-builtin)
install(TARGETS loopscope-builtin DESTINATION ${CMAKE_INSTALL_LIBDIR}/loopscope)
