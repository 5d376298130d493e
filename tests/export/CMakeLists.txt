# page.test.js needs two browsers, so ./dev test-page runs it.
loopscope_node_test(export)
loopscope_node_test(story)
