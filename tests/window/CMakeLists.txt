loopscope_unit_test(trim USES run playback)
loopscope_node_test(last)
loopscope_unit_test(present SOURCES ../ui/driver.c USES ui_teach)
