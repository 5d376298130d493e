/* Reads a recording into a family, a block at a time. None of its code is run. */
#pragma once

#include "family/family.h"
#include "run/intake.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    char *name;
    char *fault_prefix;
    char *copy; /* of a recording that was given as text */
    long size_bytes;
    Family *family;
    MemberId member; /* the one whose timeline the intake has */
    MemberId next;   /* those from here on are still to come */
    Intake intake;
} Replay;

/* Returns 0, or -1 with the reason in `error`. Call replay_done() either way. */
int replay_open(Replay *replay, const RunOptions *options, Family *family, Buf *error);
/* Reads up to `block_count` blocks, or until the family has its finish. */
void replay_read(Replay *replay, int block_count);
/* Gives up, keeping what has been read. */
void replay_stop(Replay *replay);
double replay_progress(const Replay *replay);
void replay_done(Replay *replay);
