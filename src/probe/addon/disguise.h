/* What preload/lines/disguise.js needs of V8, to keep rewritten code from showing. */
#pragma once

#include "addon/v8.h"

typedef struct Probe Probe;

typedef struct {
    napi_ref mend_stack;
    napi_ref tidy;
    unsigned formatting; /* how many stack traces Node is formatting */
} Disguise;

/* From now on `mend_stack` is given the frames of every stack trace first, in whatever context. */
void disguise_start(Probe *probe, napi_value mend_stack, napi_value tidy);
void disguise_stop(Probe *probe);
/* A rewritten function takes more of the stack, so the main thread is given more of it. */
void disguise_deepen_stack(Probe *probe);
/* Node is about to print an uncaught error, from C++. That is to go through `tidy`. */
void disguise_last_words(Probe *probe);
