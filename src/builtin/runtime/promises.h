/* Turns what the engine sees of promises into promise, subscribe and settle events. */
#pragma once

#include "runtime/tracer.h"

/* `tracer` must outlive the engine's last script. */
void promises_trace(Tracer *tracer);
