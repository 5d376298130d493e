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
 * perhaps not the right rule. */
Phrase narrate_choose(Story *story);
