/* The conditions on a guarantee, and what came of testing them, in words and as JSON. */
#pragma once

#include "order/unless.h"
#include "report/why.h"

/* "Guaranteed: {reason}", and its kin for an order that has conditions or was swapped. */
const char *why_unless_verdict(const OrderUnless *unless, const WhyRetest *retest);
/* Appends "the race between a and b, or the time that is read on line 3". */
void why_unless_add_list(Buf *out, const OrderGraph *graph, const OrderUnless *unless);
/* Appends the paragraphs that follow a guarantee, given that list. */
void why_unless_add(Answer *answer, const char *list, const WhyRetest *retest);
/* Adds to the `unless` of a guaranteed verdict, which a swap makes one of timing. */
void why_unless_set_json(json_t *object, const OrderGraph *graph, const OrderUnless *unless,
                         const WhyRetest *retest);
