/* Remembers samples of the stack, so that one which was seen before costs a tenth as much.
 *
 * V8 takes microseconds to describe frames, but lists the addresses that they have reached in their
 * code almost for nothing. The same addresses are the same places, inlined functions included,
 * until a full collection moves or frees some code. Then all is forgotten. */
#pragma once

#include "addon/stack.h"

typedef struct {
    Map samples;        /* by key; each is only as long as its frames need */
    uint64_t valid_for; /* the count of full collections */
    uintptr_t builtins; /* where V8's own code starts */
    size_t builtins_len;
} Recall;

/* Names the top `limit` frames of the stack as it is now, together with `variant`, which stands for
 * all else that a sample depends on. 0 if they have no name. */
uint64_t recall_key(Probe *probe, int limit, unsigned variant);
bool recall_find(Probe *probe, uint64_t key, Sample *sample);
/* Call it only after recall_find() has failed for that key. */
void recall_keep(Probe *probe, uint64_t key, const Sample *sample);
