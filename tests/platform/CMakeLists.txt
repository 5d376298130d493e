# Both implementations are built and tested, whichever the program has.
foreach(system linux posix)
  file(GLOB sources ${PROJECT_SOURCE_DIR}/src/platform/${system}*.c)
  add_library(platform_${system} OBJECT ${sources})
  target_include_directories(platform_${system} PUBLIC ${PROJECT_BINARY_DIR}/include/platform)
  target_link_libraries(platform_${system} PUBLIC base)
  loopscope_sanitize(platform_${system})

  add_executable(test_platform_${system} test_platform.c
                 ${PROJECT_SOURCE_DIR}/src/platform/wakeup.c)
  target_include_directories(test_platform_${system} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_platform_${system} PRIVATE platform_${system} PkgConfig::CMOCKA)
  loopscope_sanitize(test_platform_${system})
  loopscope_test(platform_${system} $<TARGET_FILE:test_platform_${system}>)
endforeach()

loopscope_test(platform_whole node whole.js $<TARGET_FILE:test_platform_linux>
               $<TARGET_FILE:test_platform_posix>)

if(LOOPSCOPE_POSIX)
  loopscope_node_test(refusals)
endif()
