loopscope_unit_test(layout USES ui)
loopscope_unit_test(canvas USES ui)
loopscope_unit_test(keys USES ui)
loopscope_unit_test(editor_command USES ui)
loopscope_unit_test(steps SOURCES driver.c USES ui)
loopscope_unit_test(session SOURCES driver.c USES ui)
loopscope_unit_test(sentences SOURCES driver.c USES ui)
loopscope_unit_test(motion SOURCES driver.c USES ui)
loopscope_unit_test(screens SOURCES driver.c USES ui)
loopscope_node_test(terminal)

add_custom_target(golden-screens
  COMMAND ${CMAKE_COMMAND} -E env LOOPSCOPE=$<TARGET_FILE:loopscope> UPDATE_GOLDEN=1
          $<TARGET_FILE:test_screens>
  DEPENDS loopscope test_screens
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
