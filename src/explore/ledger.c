#include "explore/ledger.h"

#include "base/mem.h"
#include "explore/account.h"

#include <stdlib.h>

enum {
    MAX_UNSTEADY_OUTPUTS = 2
};

static void add_trial(Trials *trials, Trial *trial) {
    trials->items =
        mem_reserve(trials->items, &trials->capacity, trials->count + 1, sizeof(Trial *));
    trials->items[trials->count++] = trial;
}

static void free_trials(Trials *trials) {
    for (size_t i = 0; i < trials->count; i++)
        trial_free(trials->items[i]);
    free(trials->items);
    *trials = (Trials){0};
}

Trial *ledger_baseline(const Ledger *ledger) {
    return ledger->known.items[0];
}

bool ledger_compares_output(const Ledger *ledger) {
    return ledger->search->report.by_output && ledger->unsteady_outputs < MAX_UNSTEADY_OUTPUTS;
}

bool ledger_are_alike(const Ledger *ledger, const Trial *trial, const Trial *known) {
    return trial_ends_like(trial, known) &&
           (!ledger_compares_output(ledger) || trial->hung || trial_prints_like(trial, known));
}

/* A failure that was put down to a timeout is news again if it comes without one. */
bool ledger_knows(const Ledger *ledger, const Trial *trial) {
    for (size_t i = 0; i < ledger->known.count; i++) {
        const Trial *known = ledger->known.items[i];
        bool is_news = known->outcome.cause == CAUSE_TIMEOUT && !trial->timeout_member;
        if (!is_news && ledger_are_alike(ledger, trial, known))
            return true;
    }
    return false;
}

static bool is_doubted(const Ledger *ledger, const Trial *trial, ExploreCause least) {
    for (size_t i = 0; i < ledger->doubtful.count; i++) {
        const Trial *known = ledger->doubtful.items[i];
        if (known->outcome.cause >= least && ledger_are_alike(ledger, trial, known))
            return true;
    }
    return false;
}

bool ledger_is_unsteady(const Ledger *ledger, const Trial *trial) {
    return is_doubted(ledger, trial, CAUSE_UNHELD);
}

bool ledger_has_failed(const Ledger *ledger, const CensusTest *test) {
    for (size_t i = 0; i < ledger->known.count; i++) {
        const Trial *known = ledger->known.items[i];
        if (known->outcome.cause != CAUSE_TIMEOUT &&
            trial_has_failure(known, test->file, test->name))
            return true;
    }
    return false;
}

void ledger_learn_numbers(Ledger *ledger, const Trial *trial) {
    if (ledger_compares_output(ledger) && trial_ends_like(trial, ledger_baseline(ledger)))
        trial_learn_output(ledger_baseline(ledger), trial, &ledger->varying);
}

/* Keeps the pair of runs that shows the worst that has been found. */
static void keep_runs(Ledger *ledger, Trial *trial, Trial *usual) {
    ExploreReport *report = &ledger->search->report;
    bool is_reversed = trial_went_wrong(usual) && !trial_went_wrong(trial);
    int gravity =
        (int)trial->outcome.cause + (trial_went_wrong(trial) || is_reversed ? CAUSE_COUNT : 0);
    if (!ledger->search->settings.keeps_runs || gravity <= ledger->kept_gravity)
        return;
    ledger->kept_gravity = gravity;
    if (report->failing != ledger_baseline(ledger)->family)
        family_free(report->failing);
    if (report->passing != ledger_baseline(ledger)->family)
        family_free(report->passing);
    report->failing = is_reversed ? usual->family : trial->family;
    report->passing = is_reversed ? trial->family : usual->family;
    trial->family = NULL;
    if (usual != ledger_baseline(ledger))
        usual->family = NULL;
}

static void report(Ledger *ledger, Trial *trial) {
    ExploreOutcome rest = {.code = trial->outcome.code, .cause = trial->outcome.cause};
    if (!ledger->search->settings.judge) {
        search_add_outcome(ledger->search, &trial->outcome);
        trial->outcome = rest;
    }
    add_trial(&ledger->known, trial);
}

void ledger_add(Ledger *ledger, Trial *trial, ExploreCause cause, Trial *usual,
                const char *ending) {
    bool is_doubtful = cause == CAUSE_UNREPEATED || cause == CAUSE_UNHELD;
    if (is_doubtful && (ledger_knows(ledger, trial) || is_doubted(ledger, trial, cause))) {
        trial_free(trial);
        return;
    }
    trial->outcome.cause = cause;
    if (cause != CAUSE_BASELINE && !usual)
        usual = ledger_baseline(ledger);
    account_write(&trial->outcome, trial, usual, !ledger->search->report.by_output);
    if (ending) {
        answer_add_blank(&trial->outcome.account);
        answer_printf(&trial->outcome.account, ANSWER_TEXT, TIMELINE_NEVER, "%s", ending);
    }
    if (usual) {
        ledger->unsteady_outputs += cause == CAUSE_UNHELD && trial_ends_like(trial, usual);
        keep_runs(ledger, trial, usual);
        trial_let_go(trial);
    }
    if (is_doubtful)
        add_trial(&ledger->doubtful, trial);
    else
        report(ledger, trial);
}

/* The outputs that made the search stop comparing them are reported all the same. */
void ledger_close(Ledger *ledger) {
    uint32_t unsteady_outputs = ledger->unsteady_outputs;
    for (ExploreCause cause = CAUSE_UNHELD; cause >= CAUSE_UNREPEATED; cause--) {
        ledger->unsteady_outputs = cause == CAUSE_UNHELD ? 0 : unsteady_outputs;
        for (size_t i = 0; i < ledger->doubtful.count; i++) {
            Trial **trial = &ledger->doubtful.items[i];
            if (!*trial || (*trial)->outcome.cause != cause || ledger_knows(ledger, *trial))
                continue;
            report(ledger, *trial);
            *trial = NULL;
        }
    }
    free_trials(&ledger->doubtful);
}

void ledger_done(Ledger *ledger) {
    const ExploreReport *report = &ledger->search->report;
    const Family *borrowed = ledger->known.count ? ledger_baseline(ledger)->family : NULL;
    if (report->failing != borrowed)
        family_free(report->failing);
    if (report->passing != borrowed)
        family_free(report->passing);
    free_trials(&ledger->known);
    free_trials(&ledger->doubtful);
    buf_done(&ledger->varying);
}
