# A toolchain file: Linux on arm64, with Debian's cross compilers. `./dev` unpacks the libraries to
# link against in the build folder's sysroot/, and qemu beside that.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# CMake's trial builds read this file too, and have build folders of their own.
set(CMAKE_SYSROOT ${CMAKE_BINARY_DIR}/sysroot CACHE PATH "The arm64 libraries")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSROOT)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR}
    ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)

# The build runs loopscope, to have it write its manual.
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_SYSROOT}/../qemu/usr/bin/qemu-aarch64 -L ${CMAKE_SYSROOT})
