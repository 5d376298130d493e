#include "explore/inquest.h"

enum {
    REPLAYS_TO_BLAME = 2,
    MISSES_TO_ACQUIT = 3,
    /* For what also happens with no hold, and with no miss. Chance alone gets through this, and as
     * many controls, once in a thousand inquests at worst. */
    REPLAYS_IF_UNSTEADY = 5,
};

void inquest_open(Inquest *inquest, Ledger *ledger, Trial *suspect) {
    *inquest = (Inquest){.ledger = ledger, .suspect = suspect};
}

static bool is_unsteady(const Inquest *inquest) {
    return ledger_is_unsteady(inquest->ledger, inquest->suspect);
}

static uint32_t replays_needed(const Inquest *inquest) {
    return is_unsteady(inquest) ? REPLAYS_IF_UNSTEADY : REPLAYS_TO_BLAME;
}

Holds inquest_next_holds(const Inquest *inquest) {
    Holds holds = inquest->suspect->holds;
    holds.count = inquest->wants_replay ? holds.count : 0;
    return holds;
}

/* The last pair is the one that is explained and kept. Detail takes time, and a pair that this
 * spoils is done again without. */
bool inquest_wants_detail(const Inquest *inquest) {
    return inquest->replays + 1 == replays_needed(inquest) && !inquest->is_spoilt &&
           inquest->ledger->search->options.detail == DETAIL_FULL;
}

static InquestResult close_as(Inquest *inquest, InquestResult result) {
    trial_free(inquest->suspect);
    trial_free(inquest->control);
    inquest->suspect = inquest->control = NULL;
    return result;
}

/* A run that was only once too long says more of the machine than of the program. */
static InquestResult acquit(Inquest *inquest) {
    if (inquest->suspect->hung)
        return close_as(inquest, INQUEST_OVERLONG);
    ledger_add(inquest->ledger, inquest->suspect, CAUSE_UNREPEATED, inquest->control, NULL);
    inquest->suspect = NULL;
    return close_as(inquest, INQUEST_CLOSED);
}

void inquest_abandon(Inquest *inquest) {
    if (inquest->suspect)
        acquit(inquest);
}

static InquestResult spoil(Inquest *inquest, Trial *trial) {
    trial_free(trial);
    inquest->is_spoilt = true;
    inquest->wants_replay = false;
    return INQUEST_OPEN;
}

static InquestResult take_control(Inquest *inquest, Trial *trial) {
    Ledger *ledger = inquest->ledger;
    ledger_learn_numbers(ledger, trial);
    bool is_usual = ledger_are_alike(ledger, trial, ledger_baseline(ledger));
    bool clears_hold = ledger_are_alike(ledger, trial, inquest->suspect);
    if (is_usual) {
        trial_free(inquest->control);
        inquest->control = trial;
    } else if (inquest_wants_detail(inquest)) {
        return spoil(inquest, trial);
    } else if (trial->holds.file && !ledger_is_unsteady(ledger, trial)) {
        trial_free(trial);
        return close_as(inquest, INQUEST_NOT_ALONE);
    } else {
        ledger_add(ledger, trial, CAUSE_UNHELD, NULL, NULL);
    }
    inquest->controls++;
    inquest->wants_replay = true;
    if (clears_hold || ledger_knows(ledger, inquest->suspect))
        return close_as(inquest, INQUEST_CLOSED);
    return INQUEST_OPEN;
}

static InquestResult blame(Inquest *inquest, Trial *trial) {
    ExploreCause cause = CAUSE_RACE;
    InquestResult result = trial_went_wrong(trial) ? INQUEST_FAILURE : INQUEST_CLOSED;
    if (trial->hung) {
        cause = CAUSE_HANG;
    } else if (trial->timeout_member) {
        cause = CAUSE_TIMEOUT;
        result = INQUEST_TIMEOUT;
        inquest->timeout_us = trial->timeout_us;
    }
    Buf ending = {0};
    uint32_t replays = inquest->replays + inquest->misses;
    prose_add(&ending,
              P_("It came again in {repeats} of {count} replay, and in none of {controls} runs "
                 "with no hold.",
                 "It came again in {repeats} of {count} replays, and in none of {controls} runs "
                 "with no hold.",
                 replays),
              {"repeats", NUMBER(inquest->replays)}, {"count", NUMBER(replays)},
              {"controls", NUMBER(inquest->controls)});
    if (is_unsteady(inquest))
        prose_add(&ending, _("It did also come by itself, earlier."));
    if (inquest->is_spoilt)
        prose_add(&ending,
                  _("Tracing every line upset that once, so --detail tasks may be needed."));
    trial->outcome.run = inquest->suspect->outcome.run;
    trial_learn_output(trial, inquest->suspect, NULL);
    ledger_add(inquest->ledger, trial, cause, inquest->control, ending.data);
    buf_done(&ending);
    return close_as(inquest, result);
}

/* Whether all that sets the suspect apart is a number that differs from one replay to the next. */
static bool differs_by_noise(Inquest *inquest, const Trial *replay) {
    Ledger *ledger = inquest->ledger;
    const Trial *baseline = ledger_baseline(ledger);
    return ledger_compares_output(ledger) && trial_ends_like(replay, inquest->suspect) &&
           !ledger_are_alike(ledger, replay, baseline) &&
           trial_learn_output(inquest->suspect, replay, NULL) &&
           ledger_are_alike(ledger, baseline, inquest->suspect);
}

static InquestResult take_replay(Inquest *inquest, Trial *trial) {
    if (differs_by_noise(inquest, trial)) {
        ledger_learn_numbers(inquest->ledger, trial);
        trial_free(trial);
        return close_as(inquest, INQUEST_CLOSED);
    }
    bool repeats =
        ledger_are_alike(inquest->ledger, trial, inquest->suspect) && held_all(&trial->held);
    if (!repeats && inquest_wants_detail(inquest))
        return spoil(inquest, trial);
    inquest->replays += repeats;
    inquest->misses += !repeats;
    inquest->wants_replay = false;
    if (inquest->replays >= replays_needed(inquest))
        return blame(inquest, trial);
    trial_free(trial);
    bool is_cleared = inquest->misses >= (is_unsteady(inquest) ? 1 : MISSES_TO_ACQUIT);
    return is_cleared ? acquit(inquest) : INQUEST_OPEN;
}

InquestResult inquest_take(Inquest *inquest, Trial *trial) {
    return inquest->wants_replay ? take_replay(inquest, trial) : take_control(inquest, trial);
}
