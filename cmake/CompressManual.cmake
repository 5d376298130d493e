# Run by CPack on the staged files. Debian keeps its man pages compressed.
file(GLOB_RECURSE page ${CPACK_TEMPORARY_DIRECTORY}/loopscope.1)
execute_process(COMMAND gzip -9n ${page} COMMAND_ERROR_IS_FATAL ANY)
