loopscope_unit_test(probe_map SOURCES ${PROJECT_SOURCE_DIR}/src/probe/addon/map.c USES base)
target_include_directories(test_probe_map PRIVATE ${PROJECT_SOURCE_DIR}/src/probe)

foreach(name order work jobs output places lines launch family environment pools requests outgoing servers
             runners stalls walkthrough)
  loopscope_node_test(probe_${name})
endforeach()
