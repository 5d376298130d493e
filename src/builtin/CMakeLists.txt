foreach(folder engine loop runtime)
  add_subdirectory(${folder})
endforeach()
