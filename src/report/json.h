/* Events as `trace --json` prints them; docs/trace-format.md describes each field. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

/* Appends event `index` as one line, or nothing if it is an attachment. */
void json_add_event(Buf *out, const Timeline *timeline, uint32_t index);
