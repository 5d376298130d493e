/* htole32() and le32toh(), which macOS has under other names. */
#pragma once

#ifdef __APPLE__
#include <libkern/OSByteOrder.h>
#define htole32 OSSwapHostToLittleInt32
#define le32toh OSSwapLittleToHostInt32
#else
#include <endian.h>
#endif
