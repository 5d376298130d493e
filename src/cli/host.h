/* The child's side of a run on the built-in loop (see run/job.h). */
#pragma once

/* Returns the script's exit code. */
int host_main(const char *ring_address, const char *job_address);
