# Gives a target the sanitizers, in a build that asks for them.
function(loopscope_sanitize target)
  if(LOOPSCOPE_SANITIZE)
    set(flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(${target} PRIVATE ${flags})
    target_link_options(${target} PUBLIC ${flags})
  endif()
endfunction()

# loopscope_library(NAME [USES library...])
#
# Makes the current folder a static library. Its headers are reached as "NAME/file.h", through an
# include directory that holds this folder alone: a library that does not list it under USES
# cannot include them, so the build enforces the direction of the dependencies.
function(loopscope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
  set(include_dir ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_dir})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_dir}/${name} SYMBOLIC)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${include_dir})
  target_link_libraries(${name} PUBLIC ${arg_USES})
  loopscope_sanitize(${name})
endfunction()
