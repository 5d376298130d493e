loopscope_unit_test(trim USES run playback)
loopscope_node_test(last)
