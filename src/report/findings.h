/* Findings as text and as JSON. */
#pragma once

#include "findings/findings.h"

/* Appends each finding with its line of source, for an 80-column terminal; nothing for none. */
void findings_add_text(Buf *out, const Timeline *timeline, const Findings *findings);
/* Appends that there are none, if so, and what could not be looked for in an incomplete trace. */
void findings_add_conclusion(Buf *out, const Timeline *timeline, const Findings *findings);
/* Appends only the latter, as one line; nothing for a complete trace. */
void findings_add_gap(Buf *out, const Timeline *timeline);
/* Appends one line of JSON for each finding. */
void findings_add_json(Buf *out, const Timeline *timeline, const Findings *findings);
