loopscope_unit_test(text USES base)
