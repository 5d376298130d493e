add_executable(verdicts verdicts.c)
target_link_libraries(verdicts PRIVATE run order)
loopscope_sanitize(verdicts)

foreach(name why links diff diff_runs findings promises incomplete soundness)
  loopscope_node_test(${name})
endforeach()
