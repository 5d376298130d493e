loopscope_unit_test(storage USES storage)
