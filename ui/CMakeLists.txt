loopscope_library(ui USES timeline run report PkgConfig::CURSES PkgConfig::UV PkgConfig::JANSSON m)
loopscope_embed(ui example_files ${PROJECT_SOURCE_DIR}/examples *.js *.mjs)
loopscope_embed(ui export_files ${CMAKE_CURRENT_SOURCE_DIR}/export/page *.js *.css)

# Lets the program link while the answers are absent.
foreach(symbol answer_add_source answer_done diff_compare diff_done why_add_rule why_compare
               why_explain why_resolve)
  file(CONFIGURE OUTPUT ${symbol}.c CONTENT "int ${symbol}(void); int ${symbol}(void) { return -1; }")
  list(APPEND unanswered ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
endforeach()
add_library(unanswered STATIC ${unanswered})
target_link_libraries(base PUBLIC unanswered)
