/* Copies a timeline without its earlier past, a slice at a time, while the original may still grow.
 * The copy is a prologue (prologue.h), a `dropped` aside, and all that came since. */
#pragma once

#include "window/relay.h"

typedef struct Trim Trim;

typedef enum {
    TRIM_BEHIND,
    TRIM_CAUGHT_UP,
    TRIM_FAILED, /* the disk is full */
} TrimStatus;

/* `from` must outlive it. The copy has all that is no earlier than `until_us`, and up to `slack_us`
 * more if it can then start with a phase of the loop. */
Trim *trim_new(const Timeline *from, int64_t until_us, int64_t slack_us);
void trim_free(Trim *trim);
/* Deals with about `events` more than it takes to outpace the original. */
TrimStatus trim_advance(Trim *trim, size_t events);
/* Once it has caught up: the copy, which the caller then owns, and how it was numbered. */
Timeline *trim_take(Trim *trim);
const Relay *trim_relay(const Trim *trim);
