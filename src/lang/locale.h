/* What the user's locale asks for. Its name is enough: it need not be installed. */
#pragma once

#include "lang/lang.h"

#include <stdbool.h>

/* The first of LANGUAGE's that we have; or else that of LC_ALL, LC_MESSAGES or LANG, whichever is
 * set first; or else English. */
const Language *locale_language(void);
/* Sets LC_CTYPE for a terminal that is to show `language`, and returns whether it takes UTF-8. */
bool locale_adopt(const Language *language);
/* Whether it can still be read with only ASCII, and so with no accents. */
bool locale_survives_ascii(const Language *language);
