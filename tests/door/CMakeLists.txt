loopscope_unit_test(door USES run)
