loopscope_unit_test(fold USES playback)
loopscope_unit_test(requests USES outline)
