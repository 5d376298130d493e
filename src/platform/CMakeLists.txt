loopscope_library(platform USES base)

# One implementation goes into the library, and so into the probe.
if(LOOPSCOPE_POSIX)
  file(GLOB unused linux*.c)
else()
  file(GLOB unused posix*.c)
endif()
get_target_property(sources platform SOURCES)
list(REMOVE_ITEM sources ${unused})
set_target_properties(platform PROPERTIES SOURCES "${sources}")
