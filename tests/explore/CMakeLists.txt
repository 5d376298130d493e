loopscope_unit_test(likeness USES explore)
foreach(name explore probe_explore probe_latent)
  loopscope_node_test(${name})
endforeach()
