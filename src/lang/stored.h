/* Text that a trace stores, or that a producer writes. It is English, whoever reads it later, and
 * is translated where it is shown by finding the message that it was made from. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>

/* These only mark such a message, which may have slots. The runtime's JavaScript has its own S_. */
#define S_(message) message
#define SP_(one, many) one, many

/* Appends the translation of `text`, or else `text` itself. What fills a slot is translated in its
 * turn. Returns whether it was made from a message that the current language has. */
bool stored_add(Buf *out, const char *text);
