# loopscope_embed(TARGET SYMBOL DIRECTORY PATTERN...)
#
# Builds the matching files below DIRECTORY into TARGET as `const Embedded SYMBOL[]`, sorted by
# name. See src/platform/embedded.h.
function(loopscope_embed target symbol directory)
  list(TRANSFORM ARGN PREPEND ${directory}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS ${patterns})
  list(SORT paths COMPARE NATURAL)
  set(blobs "")
  set(rows "")
  set(index 0)
  foreach(path IN LISTS paths)
    file(RELATIVE_PATH name ${directory} ${path})
    string(APPEND blobs "EMBED_FILE(${symbol}_${index}, \"${path}\");\n")
    string(APPEND rows "    {\"${name}\", ${symbol}_${index}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
       "#include \"platform/embedded.h\"\n${blobs}const Embedded ${symbol}[] = {\n${rows}    {0},\n};\n")
  # The assembler reads the files, which link-time optimisation would hide from the build.
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}"
                              COMPILE_OPTIONS -fno-lto)
  target_sources(${target} PRIVATE ${source})
endfunction()
