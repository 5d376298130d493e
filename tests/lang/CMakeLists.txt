loopscope_unit_test(lang USES lang)
loopscope_node_test(catalogues)
loopscope_node_test(locale)
loopscope_node_test(reports)
