#include "explore/plans.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Two calls through one helper may both have to be slow. More add only runs. */
    PAIRED_PER_PLACE = 2
};

Plans plans_make(const Census *census, uint32_t slack_ms) {
    return (Plans){.census = census, .slack_ms = slack_ms, .pair = {0, 1}};
}

void plans_done(Plans *plans) {
    for (size_t i = 0; i < plans->sequel_count; i++) {
        free(plans->sequels[i].second->what);
        free((Candidate *)plans->sequels[i].second);
    }
    free(plans->sequels);
    free(plans->again);
}

static Plan plan_of(const Plans *plans, const Candidate *first, const Candidate *second) {
    Plan plan = {.first = first, .second = second};
    plan.holds.items[plan.holds.count++] = (Hold){first->name, plans->slack_ms};
    if (second)
        plan.holds.items[plan.holds.count++] = (Hold){second->name, plans->slack_ms};
    plan.holds.file = first->test && *first->test->file ? first->test->file : NULL;
    return plan;
}

/* A stall stops all of its thread, so it cannot overlap with another hold. */
static bool can_pair(const Candidate *candidate) {
    return candidate->has_rival && candidate->nth < PAIRED_PER_PLACE &&
           candidate->sort != HOLD_REPLY && candidate->sort != HOLD_TIMER &&
           candidate->sort != HOLD_DEADLINE;
}

static bool go_together(const Candidate *one, const Candidate *other) {
    bool are_jobs = one->sort <= HOLD_RESULT && other->sort <= HOLD_RESULT;
    return can_pair(one) && can_pair(other) && one->test == other->test &&
           (!are_jobs || one->sort == other->sort);
}

static bool next_pair(Plans *plans, Plan *plan) {
    const Candidate *all = plans->census->candidates;
    size_t *at = plans->pair;
    while (at[1] < plans->census->likely_count) {
        const Candidate *one = &all[at[0]];
        const Candidate *other = &all[at[1]];
        if (++at[0] == at[1]) {
            at[0] = 0;
            at[1]++;
        }
        if (go_together(one, other)) {
            *plan = plan_of(plans, one, other);
            return true;
        }
    }
    return false;
}

bool plans_next(Plans *plans, bool with_pairs, Plan *plan) {
    const Census *census = plans->census;
    if (plans->again_count) {
        *plan = plans->again[--plans->again_count];
        return true;
    }
    if (with_pairs && plans->next_single == census->likely_count) {
        if (plans->next_sequel < plans->sequel_count) {
            *plan = plans->sequels[plans->next_sequel++];
            return true;
        }
        if (next_pair(plans, plan))
            return true;
    }
    if (plans->next_single == census->count)
        return false;
    *plan = plan_of(plans, &census->candidates[plans->next_single++], NULL);
    return true;
}

size_t plans_count_singles(const Plans *plans) {
    return plans->census->count - plans->next_single;
}

void plans_add_again(Plans *plans, const Plan *plan) {
    plans->again =
        mem_reserve(plans->again, &plans->again_capacity, plans->again_count + 1, sizeof *plan);
    plans->again[plans->again_count++] = *plan;
}

static bool is_known(const Plans *plans, const Candidate *candidate) {
    for (size_t i = 0; i < plans->census->count; i++) {
        const Candidate *known = &plans->census->candidates[i];
        if (known->name == candidate->name)
            return true;
    }
    for (size_t i = 0; i < plans->sequel_count; i++) {
        if (plans->sequels[i].second->place == candidate->place)
            return true;
    }
    return false;
}

void plans_add_sequels(Plans *plans, const Plan *plan, const Census *seen) {
    const CensusTest *test = plan->first->test;
    for (size_t i = 0; !plan->second && i < seen->count; i++) {
        const Candidate *found = &seen->candidates[i];
        bool is_near =
            test && found->test ? strcmp(test->name, found->test->name) == 0 : test == found->test;
        if (!is_near || !can_pair(found) || is_known(plans, found))
            continue;
        Candidate *copy = mem_alloc(1, sizeof *copy);
        *copy = *found;
        copy->test = test;
        copy->what = mem_strdup(found->what);
        plans->sequels = mem_reserve(plans->sequels, &plans->sequel_capacity,
                                     plans->sequel_count + 1, sizeof *plan);
        plans->sequels[plans->sequel_count++] = plan_of(plans, plan->first, copy);
    }
}
