file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(loopscope ${sources})
target_include_directories(loopscope PRIVATE ..)
target_compile_definitions(loopscope PRIVATE LOOPSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(loopscope PRIVATE ui_app ui_export retest)
target_link_options(loopscope PRIVATE -Wl,--as-needed)
set_target_properties(loopscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
loopscope_sanitize(loopscope)
install(TARGETS loopscope)
foreach(producer loopscope-builtin probe)
  if(TARGET ${producer})
    add_dependencies(loopscope ${producer})
  endif()
endforeach()

# The manual and the completions come from the program's own table of options.
set(manuals
    man:loopscope.1:${CMAKE_INSTALL_MANDIR}/man1
    bash:loopscope:${CMAKE_INSTALL_DATADIR}/bash-completion/completions
    zsh:_loopscope:${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
foreach(manual IN LISTS manuals)
  string(REPLACE ":" ";" parts ${manual})
  list(POP_FRONT parts format name destination)
  add_custom_command(TARGET loopscope POST_BUILD COMMAND loopscope --manual ${format} > ${name})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${destination})
endforeach()
