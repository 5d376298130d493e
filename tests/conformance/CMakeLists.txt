loopscope_node_test(cases)
loopscope_node_test(generated)
loopscope_node_test(laws)
