pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# loopscope_unit_test(NAME [SOURCES file...] USES library...)
#
# A cmocka program made from test_NAME.c in the current folder. It runs in that folder, with
# LOOPSCOPE naming the built program.
function(loopscope_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(test_${name} test_${name}.c ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_USES} PkgConfig::CMOCKA)
  loopscope_sanitize(test_${name})
  loopscope_test(${name} $<TARGET_FILE:test_${name}>)
endfunction()

# loopscope_node_test(NAME): NAME.test.js in the current folder, run by Node's test runner.
function(loopscope_node_test name)
  loopscope_test(${name} node --test-reporter=spec ${name}.test.js)
endfunction()

function(loopscope_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900
    ENVIRONMENT "LOOPSCOPE=${PROJECT_BINARY_DIR}/loopscope;LC_ALL=C.UTF-8;LANGUAGE=en;XDG_STATE_HOME=/dev/null;LOOPSCOPE_POSIX=$<BOOL:${LOOPSCOPE_POSIX}>")
endfunction()

if(TARGET loopscope-builtin)
  file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM suites REPLACE /CMakeLists.txt "")
  list(REMOVE_ITEM suites no_engine)
else()
  # The others run scripts on the built-in loop.
  set(suites base storage trace door timeline no_engine)
endif()
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
