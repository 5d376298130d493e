# Only the npm package has these two files. cmake/release/pack-npm puts them there.
if(NODE_API_INCLUDE_DIR)
  add_library(become MODULE become.c)
  set_target_properties(become PROPERTIES PREFIX "" SUFFIX .node)
  target_compile_definitions(become PRIVATE NAPI_VERSION=8)
  target_include_directories(become SYSTEM PRIVATE ${NODE_API_INCLUDE_DIR})
  add_dependencies(loopscope become)
endif()
