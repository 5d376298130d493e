loopscope_unit_test(text USES base)
loopscope_unit_test(storage USES base)
