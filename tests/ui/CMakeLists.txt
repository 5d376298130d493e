loopscope_unit_test(layout USES ui_scene)
loopscope_unit_test(syntax USES ui_scene)
loopscope_unit_test(canvas USES ui_draw)
loopscope_unit_test(keys USES ui_session)
loopscope_unit_test(editor_command USES ui_app)
loopscope_unit_test(steps SOURCES driver.c USES ui_teach)
loopscope_unit_test(session SOURCES driver.c USES ui_teach)
loopscope_unit_test(hosts SOURCES driver.c USES ui_teach)
loopscope_unit_test(viewer_parts SOURCES driver.c USES ui_teach)
loopscope_unit_test(sentences SOURCES driver.c USES ui_teach)
loopscope_unit_test(promise_panel SOURCES driver.c USES ui_teach)
loopscope_unit_test(page_panel SOURCES driver.c USES ui_teach)
loopscope_unit_test(motion SOURCES driver.c USES ui_teach)
loopscope_unit_test(screens SOURCES driver.c USES ui_teach)
loopscope_unit_test(languages SOURCES driver.c USES ui_teach)
loopscope_node_test(terminal)

add_custom_target(golden-screens
  COMMAND ${CMAKE_COMMAND} -E env LOOPSCOPE=$<TARGET_FILE:loopscope> UPDATE_GOLDEN=1
          $<TARGET_FILE:test_screens>
  DEPENDS loopscope test_screens
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
