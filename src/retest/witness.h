/* Watches other runs of a program for two moments of the first run, and for its races. */
#pragma once

#include "order/unless.h"
#include "retest/retest.h"

typedef struct {
    const RetestQuestion *question;
    Order *order; /* of A's timeline */
    OrderUnless unless;
    bool turned[ORDER_MAX_CONDITIONS]; /* that race has been seen to go the other way */
    uint64_t runs;
    uint64_t runs_with_both;
    bool lost_a; /* in the run that swapped them, A never came */
} Witness;

void witness_init(Witness *witness, const RetestQuestion *question);
void witness_done(Witness *witness);
/* An ExploreJudge, for a Witness: whether B came before A in that run. So it did if A never came,
 * and the program ended otherwise than at first. */
bool witness_sees_swap(void *context, Family *family);
