/* Makes the family that is to replace one which has grown too long. It has none of the past before
 * some time, nor the members that had ended by then; the others keep their order. The old one is
 * left as it is, so whoever is looking at it can go on. */
#pragma once

#include "family/family.h"
#include "window/trim.h"

typedef struct Turnover Turnover;

/* `family` must outlive it, and may grow meanwhile. It is to keep the `span_us` up to `now_us`. */
Turnover *turnover_new(Family *family, int64_t now_us, int64_t span_us);
void turnover_free(Turnover *turnover);
/* Does a millisecond or two of the work. Once it has caught up, `*next` is the new family, which
 * the caller owns. */
TrimStatus turnover_advance(Turnover *turnover, Family **next);
/* After that, for a member whose timeline is unfinished: its new id, and its new numbering. */
MemberId turnover_member(const Turnover *turnover, MemberId old);
const Relay *turnover_relay(const Turnover *turnover, MemberId old);

/* Leaves a finished family with only its last `span_us`; or whole, if the disk is full. */
void turnover_keep_last(Family *family, int64_t span_us);
