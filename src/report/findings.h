/* A finding as text and as JSON. */
#pragma once

#include "findings/findings.h"
#include "outline/outline.h"
#include "report/answer.h"

/* Where in a run it was found. Either may be NULL, where there is nothing to tell apart. */
typedef struct {
    const OutlineRow *process;
    const OutlineRow *part;
} FindingPlace;

/* Appends it with its line of source, for an 80-column terminal. */
void findings_add_text(Buf *out, const Timeline *timeline, const Finding *finding,
                       FindingPlace place);
/* Appends a sentence on where it was found, or nothing. */
void findings_tell_place(Answer *answer, FindingPlace place, uint32_t event);
/* Appends one line. */
void findings_add_json(Buf *out, const Timeline *timeline, const Finding *finding,
                       FindingPlace place);
