/* What a step is in words: what happened, and the rule that made it happen. Safe to print. */
#pragma once

#include "base/buf.h"
#include "playback/state.h"
#include "playback/steps.h"

/* Appends one sentence on what happened. It needs no state, so a log of many steps is cheap. */
void narrate_add_fact(Buf *out, const Steps *steps, uint32_t number);
/* The same, but its labels are whole if it then fits `room_cols`. */
void narrate_add_fact_within(Buf *out, const Steps *steps, uint32_t number, int room_cols);
/* Appends the rule behind it, or nothing. `state` is the state at that step. */
void narrate_add_rule(Buf *out, const Steps *steps, uint32_t number, const State *state);
/* Appends which keys would make more happen, or nothing. Only the viewer has them. */
void narrate_add_keys(Buf *out, const Steps *steps, uint32_t number, const State *state);
/* On the step that brings in a mark, or a callback with no name, appends what that means. */
void narrate_add_gloss(Buf *out, const Steps *steps, uint32_t number);
