# The addon and its preload, laid out in the build as they are once installed.
#
# Node loads the addon and supplies its Node-API and libuv functions, so it links neither. Nor can
# it link our own libraries, which may be sanitized: it compiles the few files it needs of them.

find_program(NODE_PROGRAM node)
if(NODE_PROGRAM)
  file(REAL_PATH ${NODE_PROGRAM} node_program)
  get_filename_component(node_folder ${node_program} DIRECTORY)
endif()
find_path(NODE_API_INCLUDE_DIR node_api.h
  HINTS ${node_folder}/../include/node
        ${PROJECT_BINARY_DIR}/node-api/usr/include/node
  PATH_SUFFIXES node)
if(NOT NODE_API_INCLUDE_DIR)
  message(WARNING "node_api.h was not found, so this build will not have --node. Install "
                  "libnode-dev, or set NODE_API_INCLUDE_DIR.")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS addon/*.c steer/*.c)
foreach(shared base/buf base/mem base/pool_size trace/codec
               trace/event trace/excerpt trace/frames trace/holds trace/ring trace/schedule trace/writer
               door/door watchdog/meter watchdog/pulse watchdog/ticker watchdog/watchdog)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/src/${shared}.c)
endforeach()
get_target_property(platform_sources platform SOURCES)
add_library(probe MODULE ${sources} ${platform_sources})
set_target_properties(probe PROPERTIES PREFIX "" SUFFIX .node
                      LIBRARY_OUTPUT_DIRECTORY ${PRODUCERS_FOLDER})
# Each hook is a handful of small calls across files, and runs for every callback.
include(CheckIPOSupported)
check_ipo_supported(RESULT can_inline_across_files LANGUAGES C)
set_target_properties(probe PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${can_inline_across_files})
# addon/recall.h follows frame pointers.
target_compile_options(probe PRIVATE ${PRODUCER_TUNING} -fno-omit-frame-pointer)
target_compile_definitions(probe PRIVATE NAPI_VERSION=8)
find_package(Threads REQUIRED)
target_link_libraries(probe PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)

target_include_directories(probe PRIVATE . $<TARGET_PROPERTY:door,INCLUDE_DIRECTORIES>
                                           $<TARGET_PROPERTY:watchdog,INCLUDE_DIRECTORIES>)
target_include_directories(probe SYSTEM PRIVATE ${NODE_API_INCLUDE_DIR} ${UV_INCLUDE_DIRS})

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/preload
     preload/*.js preload/package.json)
foreach(script IN LISTS scripts)
  get_filename_component(folder ${script} DIRECTORY)
  configure_file(preload/${script} ${PRODUCERS_FOLDER}/${script} COPYONLY)
  install(FILES preload/${script} DESTINATION ${CMAKE_INSTALL_LIBDIR}/loopscope/${folder})
endforeach()

configure_file(../trace/preview.js ${PRODUCERS_FOLDER}/preview.js COPYONLY)
install(FILES ../trace/preview.js DESTINATION ${CMAKE_INSTALL_LIBDIR}/loopscope)

# The parser with which preload/lines/ rewrites the user's files, from npm or else from Debian.
find_path(ACORN_DIR dist/acorn.js
  HINTS ${PROJECT_SOURCE_DIR}/node_modules ${PROJECT_BINARY_DIR}/npm/node_modules
        ${PROJECT_BINARY_DIR}/node-acorn/usr/share/nodejs
  PATHS /usr/share/nodejs
  PATH_SUFFIXES acorn)
if(ACORN_DIR)
  find_file(ACORN_LICENSE NAMES LICENSE copyright NO_DEFAULT_PATH REQUIRED
            HINTS ${ACORN_DIR} ${ACORN_DIR}/../../doc/node-acorn)
  configure_file(${ACORN_DIR}/dist/acorn.js ${PRODUCERS_FOLDER}/lines/acorn/acorn.js COPYONLY)
  configure_file(${ACORN_LICENSE} ${PRODUCERS_FOLDER}/lines/acorn/LICENSE COPYONLY)
  install(DIRECTORY ${PRODUCERS_FOLDER}/lines/acorn
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/loopscope/lines)
else()
  message(WARNING "acorn was not found, so --node will only sample the stack. Run `npm ci "
                  "--omit=dev`, install node-acorn, or set ACORN_DIR.")
endif()

install(TARGETS probe LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/loopscope)
