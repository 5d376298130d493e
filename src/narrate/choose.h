/* Which row of phrases.h tells a step. */
#pragma once

#include "narrate/phrases.h"
#include "narrate/story.h"

#define X(id, fact, rule) SAY_##id,
typedef enum {
    NARRATE_PHRASES(X)
} Phrase;
#undef X

/* Sets the story's `other` if the phrase needs it. With no state, the phrase has the right fact but
 * perhaps not the right rule. `*plain` is the one that would do without any news of a promise. */
Phrase narrate_choose(Story *story, Phrase *plain);
