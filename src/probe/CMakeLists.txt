# The addon and its preload, laid out in the build as they are once installed.
#
# Node loads the addon and supplies its Node-API and libuv functions, so it links neither. Nor can
# it link our own libraries, which may be sanitized: it compiles the few files it needs of them.

# Where src/run/node.c looks for an installed probe.
file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/loopscope)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/run/probe_folder.h
     CONTENT "#define PROBE_INSTALLED_FOLDER \"${installed}\"\n")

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

set(probe_folder ${PROJECT_BINARY_DIR}/lib/loopscope)
file(GLOB sources CONFIGURE_DEPENDS addon/*.c)
foreach(shared base/buf base/mem trace/codec trace/event trace/ring trace/writer)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/src/${shared}.c)
endforeach()
add_library(probe MODULE ${sources})
set_target_properties(probe PROPERTIES PREFIX "" SUFFIX .node
                      LIBRARY_OUTPUT_DIRECTORY ${probe_folder})
target_compile_definitions(probe PRIVATE NAPI_VERSION=8)
target_link_libraries(probe PRIVATE ${CMAKE_DL_LIBS})

target_include_directories(probe PRIVATE .
  ${PROJECT_BINARY_DIR}/include/base ${PROJECT_BINARY_DIR}/include/trace)
target_include_directories(probe SYSTEM PRIVATE ${NODE_API_INCLUDE_DIR} ${UV_INCLUDE_DIRS})

file(GLOB scripts CONFIGURE_DEPENDS preload/*.js preload/package.json)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME)
  configure_file(${script} ${probe_folder}/${name} COPYONLY)
endforeach()

install(TARGETS probe LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/loopscope)
install(FILES ${scripts} DESTINATION ${CMAKE_INSTALL_LIBDIR}/loopscope)
