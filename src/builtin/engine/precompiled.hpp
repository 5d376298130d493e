/* Much of SpiderMonkey's library is JavaScript, and parsing that is a third of a small run. So the
 * build has precompile/ parse it once, and links in the result. */
#pragma once

#include <js/BuildId.h>
#include <js/Initialization.h>
#include <jsapi.h>

#include <cstring>

extern const unsigned char PRECOMPILED[];
extern const size_t PRECOMPILED_BYTES;

/* The engine stamps the result with this. One that has been upgraded since the build finds another
 * stamp, and parses as if it had been given nothing. */
inline void precompiled_set_stamp() {
    JS::SetProcessBuildIdOp([](JS::BuildIdCharVector *stamp) {
        const char *version = JS_GetImplementationVersion();
        return stamp->append(version, strlen(version));
    });
}
