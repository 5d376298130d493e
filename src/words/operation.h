/* What an `operation` or a `hold` event is about. The text is safe to print. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

/* "fs.stat at app.js:3". */
void operation_add_name(Buf *out, const Timeline *timeline, const TraceEvent *operation);
/* What the hold does to it, as a clause: "the child's exit is seen late, by 150 ms". */
void operation_add_hold(Buf *out, const TraceEvent *hold);
