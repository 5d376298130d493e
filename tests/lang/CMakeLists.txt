loopscope_unit_test(lang USES lang)
loopscope_node_test(catalogues)
