foreach(name usage trace labels limits processes recording like-node install)
  loopscope_node_test(${name})
endforeach()
