loopscope_node_test(library)
loopscope_node_test(missing)
loopscope_node_test(pages)
