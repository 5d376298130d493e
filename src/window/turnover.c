#include "window/turnover.h"

#include "base/mem.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    EVENTS_PER_SLICE = 16384,
    /* To start with a phase, a timeline may keep one part in this many more. */
    SLACK_SHARE = 16,
};

typedef struct {
    Trim *trim;  /* NULL if there is no timeline to go through */
    MemberId id; /* in the new family; if it is gone, that of its nearest ancestor there */
} Heir;

struct Turnover {
    Family *family;
    int64_t until_us, slack_us;
    Heir *heirs; /* by old id */
    size_t count, capacity;
    MemberId main_id;
};

Turnover *turnover_new(Family *family, int64_t now_us, int64_t span_us) {
    Turnover *turnover = mem_alloc(1, sizeof *turnover);
    *turnover = (Turnover){.family = family,
                           .until_us = MAX(now_us - span_us, family_dropped_us(family)),
                           .slack_us = span_us / SLACK_SHARE,
                           .main_id = family_main_id(family)};
    return turnover;
}

void turnover_free(Turnover *turnover) {
    if (!turnover)
        return;
    for (MemberId id = 0; id < turnover->count; id++) {
        if (turnover->heirs[id].trim)
            family_close(turnover->family, id);
        trim_free(turnover->heirs[id].trim);
    }
    free(turnover->heirs);
    free(turnover);
}

static bool is_gone(const Turnover *turnover, MemberId id) {
    const Member *member = family_member(turnover->family, id);
    return id > MEMBER_ROOT && id != family_main_id(turnover->family) &&
           member->fate != FATE_RUNNING && member->ended_us < turnover->until_us &&
           (!member->traced || family_has_put_away(turnover->family, id));
}

/* Taking a timeline out would hold up a run that goes on, so there it stays whole until it is gone.
 */
static bool needs_trim(const Turnover *turnover, MemberId id) {
    Family *family = turnover->family;
    if (!family_has_put_away(family, id))
        return true;
    return family_finish(family) && !is_gone(turnover, id) &&
           family_member(family, id)->started_us < turnover->until_us;
}

static void start_trims(Turnover *turnover) {
    Family *family = turnover->family;
    turnover->heirs =
        mem_reserve(turnover->heirs, &turnover->capacity, family_count(family), sizeof(Heir));
    while (turnover->count < family_count(family))
        turnover->heirs[turnover->count++] = (Heir){0};
    /* The root has the main timeline only until the user's code turns up in another. */
    Heir *was_main = &turnover->heirs[turnover->main_id];
    if (turnover->main_id != family_main_id(family)) {
        trim_free(was_main->trim);
        was_main->trim = NULL;
        turnover->main_id = family_main_id(family);
    }
    for (MemberId id = 0; id < turnover->count; id++) {
        Heir *heir = &turnover->heirs[id];
        const Timeline *timeline =
            !heir->trim && needs_trim(turnover, id) ? family_open(family, id) : NULL;
        if (timeline)
            heir->trim = trim_new(timeline, turnover->until_us, turnover->slack_us);
    }
}

static bool pass_on(Turnover *turnover, Family *next, MemberId old_id) {
    const Member *old = family_member(turnover->family, old_id);
    Heir *heir = &turnover->heirs[old_id];
    MemberId parent = turnover->heirs[old->parent].id;
    if (!heir->trim && is_gone(turnover, old_id)) {
        heir->id = parent;
        return true;
    }
    heir->id = old_id <= MEMBER_ROOT ? old_id : family_add(next);
    Member *member = family_member(next, heir->id);
    *member = member_copy(old);
    member->parent = parent;
    member->spawn = is_gone(turnover, old->parent) ? 0 : old->spawn;
    if (old_id == turnover->main_id)
        family_set_main(next, heir->id);
    if (!heir->trim)
        return !family_has_put_away(turnover->family, old_id) ||
               family_inherit(next, heir->id, turnover->family, old_id);
    family_adopt(next, heir->id, trim_take(heir->trim));
    family_close(next, heir->id);
    return true;
}

TrimStatus turnover_advance(Turnover *turnover, Family **next) {
    start_trims(turnover);
    TrimStatus status = TRIM_CAUGHT_UP;
    for (MemberId id = 0; id < turnover->count && status != TRIM_FAILED; id++) {
        Trim *trim = turnover->heirs[id].trim;
        size_t events = status == TRIM_CAUGHT_UP ? EVENTS_PER_SLICE : 0;
        TrimStatus own = trim ? trim_advance(trim, events) : TRIM_CAUGHT_UP;
        status = own == TRIM_CAUGHT_UP ? status : own;
    }
    if (status != TRIM_CAUGHT_UP)
        return status;
    *next = family_new_after(turnover->family, turnover->until_us);
    for (MemberId id = 0; id < turnover->count; id++) {
        if (!pass_on(turnover, *next, id)) {
            family_free(*next);
            return TRIM_FAILED;
        }
    }
    return TRIM_CAUGHT_UP;
}

MemberId turnover_member(const Turnover *turnover, MemberId old) {
    return turnover->heirs[old].id;
}

const Relay *turnover_relay(const Turnover *turnover, MemberId old) {
    return trim_relay(turnover->heirs[old].trim);
}

void turnover_keep_last(Family *family, int64_t span_us) {
    int64_t end_us = MAX(family_finish(family)->time_us, timeline_time_us(family_main(family)));
    if (end_us - span_us <= family_dropped_us(family))
        return;
    Turnover *turnover = turnover_new(family, end_us, span_us);
    Family *next = NULL;
    TrimStatus status = TRIM_BEHIND;
    while (status == TRIM_BEHIND)
        status = turnover_advance(turnover, &next);
    turnover_free(turnover);
    if (status == TRIM_CAUGHT_UP) {
        family_swap(family, next);
        family_free(next);
    }
}
