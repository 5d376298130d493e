/* Remembers samples of the stack, so that one which was seen before costs a small fraction as much.
 *
 * V8 takes microseconds to describe frames. It takes a tenth of that to list the addresses that
 * they have reached in their code, and the same addresses are the same places, inlined functions
 * included. Quicker still is the *trail*: the return addresses along the chain of frame pointers.
 * That tells nothing of an interpreted frame, and breaks off in C++ that keeps no such pointer. So
 * a trail counts only once V8's list has shown that it holds every address which matters.
 *
 * A full collection may move or free code, and then all is forgotten. */
#pragma once

#include "addon/stack.h"

typedef struct {
    Map samples;        /* by V8's addresses; each is only as long as its frames need */
    Map by_trail;       /* some of the same */
    uint64_t valid_for; /* the count of full collections */
    uintptr_t builtins; /* where V8's own code starts */
    size_t builtins_len;
    uintptr_t stack_start, stack_end; /* 0 until trails are worth following, or if unknown */
    uint64_t hits;
} Recall;

/* Looks for a sample of the top `limit` frames of the stack as it is now. `variant` stands for all
 * else that a sample depends on. If there is none, `*key` is set for recall_keep(). */
bool recall_find(Probe *probe, int limit, unsigned variant, uint64_t *key, Sample *sample);
void recall_keep(Probe *probe, uint64_t key, const Sample *sample);
