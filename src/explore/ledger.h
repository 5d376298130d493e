/* The outcomes of a search on Node, and whether a run's is one of them.
 *
 * One that no hold is known to cause is doubtful. It enters the report only at the end, since a
 * later hold may yet account for it. */
#pragma once

#include "explore/trial.h"

typedef struct {
    Trial **items;
    size_t count, capacity;
} Trials;

/* `Ledger ledger = {.search = search}` is an empty one. */
typedef struct {
    Search *search;
    Trials known; /* the baseline first */
    Trials doubtful;
    int kept_gravity;
    uint32_t unsteady_outputs;
    Buf varying; /* a line of output with a number that changes by itself */
} Ledger;

/* Takes over `trial`, and explains it beside `usual`, a run with no hold; or if that is NULL,
 * beside the baseline. `ending` is added to the account, unless it is NULL. */
void ledger_add(Ledger *ledger, Trial *trial, ExploreCause cause, Trial *usual, const char *ending);
/* Reports those that are still doubtful. */
void ledger_close(Ledger *ledger);
void ledger_done(Ledger *ledger);

Trial *ledger_baseline(const Ledger *ledger);
/* It stops once the output has been seen to change by itself too often. */
bool ledger_compares_output(const Ledger *ledger);
bool ledger_are_alike(const Ledger *ledger, const Trial *trial, const Trial *known);
bool ledger_knows(const Ledger *ledger, const Trial *trial);
/* Whether the same has been seen with no hold, though not in the baseline. */
bool ledger_is_unsteady(const Ledger *ledger, const Trial *trial);
/* Whether that test fails in the baseline, or under a hold other than by a timeout. */
bool ledger_has_failed(const Ledger *ledger, const CensusTest *test);
/* Takes the numbers in which `trial` differs from the baseline to change by themselves. */
void ledger_learn_numbers(Ledger *ledger, const Trial *trial);
