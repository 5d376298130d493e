/* The findings of a whole run, or of one part of it, and what the search could not cover. */
#pragma once

#include "report/answer.h"
#include "report/findings.h"

typedef struct {
    size_t count;
    Buf findings; /* as text for an 80-column terminal, or as lines of JSON */
    Buf gaps;     /* a line for each thing that was not covered */
} Survey;

/* `only` is NULL for the whole run. Release the result with survey_done(). */
Survey survey_make(const Outline *outline, const Scope *only, bool json);
/* The same, but it hands each finding to `visit`. What is left in `findings` is the lines that
 * count those which were not handed over. */
typedef void SurveyVisitor(void *context, MemberId member, const Timeline *timeline,
                           const Finding *finding, FindingPlace place);
Survey survey_visit(const Outline *outline, const Scope *only, SurveyVisitor *visit, void *context);
void survey_done(Survey *survey);
/* Appends what was covered and what was not… */
void survey_tell_coverage(Answer *answer, const Survey *survey, const Outline *outline,
                          const Scope *only);
/* …and the same for an 80-column terminal. */
void survey_add_coverage(Buf *out, const Survey *survey, const Outline *outline, const Scope *only);
