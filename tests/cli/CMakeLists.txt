foreach(name usage trace limits processes recording like-node install)
  loopscope_node_test(${name})
endforeach()
