foreach(name loop_timers loop_queues loop_io loop_clock loop_page)
  loopscope_unit_test(${name} SOURCES stage.c USES loop)
endforeach()
loopscope_unit_test(loop_containers USES loop)
