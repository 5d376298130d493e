install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples screenshots DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN make EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The loopscope maintainers")
set(CPACK_PACKAGE_DESCRIPTION
"Runs a script on a real event loop, or under your own Node.js, and draws the
call stack, the queues and the loop's phases live in the terminal. It also
explains callback order, and records walkthroughs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps reads the dependencies off the binaries.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only --node needs Node, and any on PATH will do.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nodejs (>= 20)")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CompressManual.cmake)
include(CPack)
