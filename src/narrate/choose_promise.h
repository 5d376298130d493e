/* Which row of phrases.h tells a step that has news of a promise. */
#pragma once

#include "narrate/choose.h"

/* `plain` is the row that would tell the step without that news, and may be the answer. */
Phrase narrate_choose_promise(const Story *story, Phrase plain);
