foreach(name usage trace limits processes recording install)
  loopscope_node_test(${name})
endforeach()
