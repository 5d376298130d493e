foreach(folder draw input scene panels view lesson overview session teach home export term app)
  add_subdirectory(${folder})
endforeach()
