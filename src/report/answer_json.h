/* What the JSON forms of why, diff and findings share. */
#pragma once

#include "report/answer.h"

#include <jansson.h>

/* A string from any bytes. */
json_t *answer_json_text(const char *text, size_t len);
/* Sets `file`, `line` and `column` in `object`, as far as they are known. */
void answer_json_set_site(json_t *object, const Timeline *timeline, TraceSite site);
double answer_json_ms(int64_t time_us);
/* Appends `object` as one line, and releases it. */
void answer_json_add_line(Buf *out, json_t *object);
