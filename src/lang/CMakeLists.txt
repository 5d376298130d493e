loopscope_library(lang USES platform)

# For each language, the catalogues of all areas become one .mo file, which is built in. The rule
# for plurals in a catalogue's header is an expression of C, so it is compiled as it stands.
find_program(MSGCAT msgcat REQUIRED)
find_program(MSGFMT msgfmt REQUIRED)
set(folder ${CMAKE_CURRENT_SOURCE_DIR}/catalogues)
file(GLOB languages CONFIGURE_DEPENDS ${folder}/common/*.po)
set(codes en)
foreach(common IN LISTS languages)
  get_filename_component(code ${common} NAME_WE)
  file(GLOB catalogues CONFIGURE_DEPENDS ${folder}/*/${code}.po)
  set(compiled ${CMAKE_CURRENT_BINARY_DIR}/${code}.mo)
  add_custom_command(OUTPUT ${compiled} DEPENDS ${catalogues} VERBATIM
    COMMAND ${MSGCAT} --use-first --force-po -o ${code}.po ${catalogues}
    COMMAND ${MSGFMT} --check-format --no-hash -o ${compiled} ${code}.po)
  file(READ ${common} text)
  string(REGEX MATCH " plural=([^;]+)" rule "${text}")
  string(APPEND definitions "EMBED_FILE(catalogue_${code}, \"${compiled}\");\n"
    "static unsigned plural_${code}(uint64_t n) { return (void)n, ${CMAKE_MATCH_1}; }\n")
  string(APPEND rows "    {\"${code}\", catalogue_${code}, plural_${code}},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${common})
  list(APPEND all_compiled ${compiled})
  string(APPEND codes "|${code}")
endforeach()

set(table ${CMAKE_CURRENT_BINARY_DIR}/languages.c)
file(CONFIGURE OUTPUT ${table} @ONLY CONTENT [[
#include "lang/lang.h"
#include "platform/embedded.h"
@definitions@const Language LANGUAGES[] = {
    {.code = "en"},
@rows@    {0},
};
]])
set_source_files_properties(${table} PROPERTIES OBJECT_DEPENDS "${all_compiled}"
                            COMPILE_OPTIONS -fno-lto)
target_sources(lang PRIVATE ${table} ${all_compiled})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/lang/language_codes.h
     CONTENT "#define LANGUAGE_CODES \"${codes}\"\n")
