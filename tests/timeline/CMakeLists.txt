loopscope_unit_test(fold USES playback)
