/* What the JSON forms of why, diff and findings share. */
#pragma once

#include "base/jsontext.h"
#include "timeline/timeline.h"
/* Sets `file`, `line` and `column` in `object`, as far as they are known. */
void answer_json_set_site(json_t *object, const Timeline *timeline, TraceSite site);
double answer_json_ms(int64_t time_us);
