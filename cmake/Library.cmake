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
# Makes the current folder a static library. Its headers are reached as "NAME/file.h", or as
# "ui/view/file.h" for ui_view, through an include directory that holds this folder alone. So a
# library sees only the headers of what it USES, directly or not; and since it can use only
# libraries that are defined already, no two can include each other.
function(loopscope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  foreach(used IN LISTS arg_USES)
    if(NOT TARGET ${used} AND NOT used STREQUAL m AND NOT IS_ABSOLUTE ${used})
      message(FATAL_ERROR "${name} cannot use ${used}, which is not below it")
    endif()
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
  set(include_dir ${PROJECT_BINARY_DIR}/include/${name})
  string(REPLACE _ / prefix ${name})
  get_filename_component(parent ${include_dir}/${prefix} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_dir}/${prefix} SYMBOLIC)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${include_dir})
  target_link_libraries(${name} PUBLIC ${arg_USES})
  loopscope_sanitize(${name})
endfunction()
