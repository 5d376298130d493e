cmake_minimum_required(VERSION 3.20)
project(loopscope VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Watch the JavaScript event loop at work")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
option(LOOPSCOPE_WERROR "Treat warnings as errors" OFF)
option(LOOPSCOPE_SANITIZE "Build with ASan and UBSan" OFF)
option(LOOPSCOPE_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(LOOPSCOPE_POSIX "Use the platform code that is meant for macOS" ${APPLE})
option(BUILD_TESTING "Build the tests" ON)

# Assertions stay on in the usual build: they cost little, and a wrong picture is worse than none.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(LOOPSCOPE_WERROR)
  add_compile_options(-Werror)
endif()

if(LOOPSCOPE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
include(cmake/Library.cmake)
include(cmake/Embed.cmake)

find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(CURSES REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_search_module(MOZJS IMPORTED_TARGET mozjs-128 mozjs-102)
if(MOZJS_FOUND)
  enable_language(CXX)
  pkg_check_modules(GUMBO REQUIRED IMPORTED_TARGET gumbo)
endif()

# The built-in loop and the probe, laid out in the build as they are once installed.
set(PRODUCERS_FOLDER ${PROJECT_BINARY_DIR}/lib/loopscope)
# Tuned for any x86, GCC clears each event and task with `rep stos`, which takes four times as long
# to start as a few stores take to finish. This changes no instruction set.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mtune=skylake can_tune_for_x86)
set(PRODUCER_TUNING $<$<BOOL:${can_tune_for_x86}>:-mtune=skylake>)

foreach(folder base platform lang storage trace door watchdog builtin probe timeline family
               window words playback narrate notes order findings outline match report run explore
               retest)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(ui)
add_subdirectory(src/cli)
add_subdirectory(src/launcher)

include(cmake/Package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
