loopscope_unit_test(ring USES trace)
loopscope_unit_test(codec USES trace)
