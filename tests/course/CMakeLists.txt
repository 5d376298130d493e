foreach(name notes predict lessons teach)
  loopscope_unit_test(${name} SOURCES ../ui/driver.c USES ui_teach ui_home)
endforeach()
loopscope_unit_test(home USES ui_home)
# For src/lang/catalogues/lessons/extract.
add_executable(lesson_messages lesson_messages.c)
target_link_libraries(lesson_messages PRIVATE notes)
loopscope_sanitize(lesson_messages)
loopscope_node_test(lesson-output)
