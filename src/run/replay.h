/* Reads a recording into a timeline, a block at a time. None of its code is run. */
#pragma once

#include "run/intake.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    char *name;
    char *fault_prefix;
    char *copy; /* of a recording that was given as text */
    long size_bytes;
    Intake intake;
} Replay;

/* Returns 0, or -1 with the reason in `error`. Call replay_done() either way. */
int replay_open(Replay *replay, const RunOptions *options, Timeline *timeline, Buf *error);
/* Reads up to `block_count` blocks, or until the timeline has its finish. */
void replay_read(Replay *replay, int block_count);
double replay_progress(const Replay *replay);
void replay_done(Replay *replay);
