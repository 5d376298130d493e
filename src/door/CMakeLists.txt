loopscope_library(door USES trace)

# Structures cross the door as they lie in memory, so two builds of one release can still disagree.
# The version that they compare therefore ends in a digest of the files that define what crosses.
file(GLOB protocol CONFIGURE_DEPENDS *.[ch] ../trace/*.[ch])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${protocol})
set(digest "")
foreach(path IN LISTS protocol)
  file(READ ${path} text)
  string(SHA256 digest "${digest}${text}")
endforeach()
string(SUBSTRING ${digest} 0 8 digest)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/door/door_version.h
     CONTENT "#define DOOR_VERSION \"${PROJECT_VERSION}+${digest}\"\n")
