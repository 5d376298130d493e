foreach(folder draw input scene panels view lesson session teach home export term app)
  add_subdirectory(${folder})
endforeach()
