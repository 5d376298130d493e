/* Runs one script on the built-in loop, with Node's or a browser's APIs around it. */
#pragma once

#include "door/job.h"
#include "trace/writer.h"

/* Call once in a process. Returns the exit code that Node would give. */
int runtime_main(const JobOptions *options, TraceWriter *writer);
