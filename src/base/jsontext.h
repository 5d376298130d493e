/* Between a user's text and Jansson. */
#pragma once

#include "base/buf.h"

#include <jansson.h>

/* A new JSON string of any bytes: what is not UTF-8 becomes U+FFFD. */
json_t *jsontext_string(const char *text, size_t len);
/* Appends `value` as one line and releases it. The line is ASCII, so that not even a C1 control in
 * a script's output reaches a terminal. */
void jsontext_add_line(Buf *out, json_t *value);
