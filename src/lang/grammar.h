/* What a language does where a slot meets the words around it. The rules are messages, so a new
 * language brings its own. */
#pragma once

#include "base/buf.h"

/* Appends `text` to a message that is being filled from byte `start` of `out`: "de" and "el script"
 * become "del script", and Japanese has no space between two wide characters. */
void grammar_join(Buf *out, size_t start, const char *text, size_t len);
/* Gives a capital to a sentence that opens with an article, as one about "the main script" does. A
 * name of the user's is left as it is. */
void grammar_capitalise(Buf *sentence);
