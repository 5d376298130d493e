/* Findings as text and as JSON. */
#pragma once

#include "findings/findings.h"

/* Appends each finding with its line of source, for an 80-column terminal; nothing for none. */
void findings_add_text(Buf *out, const Timeline *timeline, const Findings *findings);
/* Appends one line of JSON for each finding. */
void findings_add_json(Buf *out, const Timeline *timeline, const Findings *findings);
