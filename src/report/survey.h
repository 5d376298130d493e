/* The findings of a whole run, or of one part of it, and what the search could not cover. */
#pragma once

#include "outline/outline.h"

typedef struct {
    size_t count;
    Buf findings; /* as text for an 80-column terminal, or as lines of JSON */
    Buf gaps;     /* a line for each thing that was not covered */
} Survey;

/* `only` is NULL for the whole run. Release the result with survey_done(). */
Survey survey_make(const Outline *outline, const Scope *only, bool json);
void survey_done(Survey *survey);
/* Appends what was covered and what was not, for an 80-column terminal. */
void survey_add_coverage(Buf *out, const Survey *survey, const Outline *outline, const Scope *only);
