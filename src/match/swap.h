/* The two callbacks that changed places between a run that passed and one that failed. */
#pragma once

#include "match/match.h"

/* The sides of a match, where nothing says otherwise. */
enum {
    SWAP_PASSING = 0,
    SWAP_FAILING = 1,
};

typedef struct {
    /* A task of the failing timeline that was made slow, or TIMELINE_NEVER. The late callback is
     * then that one, or one that followed from it in the passing run. */
    TraceTask held;
    /* By side, a test or request, or 0 for anywhere. A pair within it is preferred; failing that,
     * one of the two may be outside. */
    TracePart parts[2];
    int passing;   /* the side that passed */
    uint32_t from; /* the first run of the failing timeline that may be the early one */
} SwapFocus;

#define SWAP_ANYWHERE ((SwapFocus){.held = TIMELINE_NEVER, .passing = SWAP_PASSING})

/* Indexes of runs, by side. In the passing run `late` came before `early`. In the failing run
 * `early` came first.
 *
 * Each is there on the side where it came first, and may be TIMELINE_NEVER on the other:
 * - late[failing]: the failing run died, or cleared it, before it could run. "Early ran before
 *   late, which never ran."
 * - early[passing]: the passing run had no need of it, as with a timeout that the result clears.
 * match_fate() says which. */
typedef struct {
    uint32_t late[2];
    uint32_t early[2];
} Swap;

/* Finds the first callback of the failing run that overtook another, and the first that it
 * overtook. Returns false if none did. A callback that only one run ever asked for overtakes
 * nothing, and is not overtaken.
 *
 * Both are the user's (match_is_callback). Only where `held` is given and no such pair swapped,
 * `late` may be the held operation itself, and failing that `early` too may be an operation or a
 * timer of Node's or of a package's. */
bool swap_find(const Match *match, SwapFocus focus, Swap *swap);
