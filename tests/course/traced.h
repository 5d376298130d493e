/* Real traces for tests, from the program that LOOPSCOPE names. */
#pragma once

#include "run/options.h"
#include "timeline/timeline.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

RunOptions traced_options(const char *path, const char *source);
Timeline *traced_run(const RunOptions *options);
/* The trace of `source`, as the file "t.js". */
Timeline *traced_script(const char *source);
