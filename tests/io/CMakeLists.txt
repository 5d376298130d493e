loopscope_unit_test(fs SOURCES scene.c USES loop)
loopscope_unit_test(net SOURCES scene.c USES loop)
loopscope_node_test(io)
