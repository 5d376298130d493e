/* The questions of why.h, about a whole run: any of its processes and threads. */
#pragma once

#include "outline/outline.h"
#include "report/why.h"

typedef struct {
    Scope scope;
    WhySubject subject;
    bool ran;
} WhyFound;

/* Looks for `name` in `only`; or if that is NULL in the main timeline, and failing that in all the
 * others. "p2:name" looks in the part with that id. Returns -1 as why_resolve() does. */
int why_run_find(const Outline *outline, const Scope *only, const char *name, WhyFound *found,
                 Buf *error);

typedef enum {
    WHY_AS_TEXT,
    WHY_AS_FULL_TEXT, /* the work of Node and node_modules is not folded away */
    WHY_AS_JSON,
} WhyForm;

void why_run_explain(Buf *out, const Outline *outline, WhyFound found, WhyForm form);
/* `retest` may be NULL. */
WhyVerdict why_run_compare(Buf *out, const Outline *outline, WhyFound a, WhyFound b, WhyForm form,
                           const WhyRetest *retest);
