loopscope_library(run USES window words door PkgConfig::UV)

file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/loopscope)
target_compile_definitions(run PRIVATE INSTALLED_FOLDER="${installed}"
                           HAS_BUILTIN_LOOP=$<TARGET_EXISTS:loopscope-builtin>)
