add_executable(verdicts verdicts.c)
target_link_libraries(verdicts PRIVATE run order PkgConfig::JANSSON)
loopscope_sanitize(verdicts)

add_executable(swaps swaps.c)
target_link_libraries(swaps PRIVATE run match)
loopscope_sanitize(swaps)

foreach(name why retest links match diff diff_runs findings promises incomplete soundness)
  loopscope_node_test(${name})
endforeach()
