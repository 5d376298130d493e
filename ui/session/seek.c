/* Searches for a step, a slice at a time, so that keys are heard and progress is shown. */
#include "ui/session/internal.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* A few milliseconds' searching. */
    SEEK_EVENTS_PER_SLICE = 8192
};

void session_seek(Session *session, SeekKind kind, bool forward) {
    session_go(session, session->step);
    session->seek =
        (Seek){.kind = kind,
               .forward = forward,
               .at = session->step,
               .position = session->position,
               .stays_in_past = session->present && session->config.run.clock == TRACE_CLOCK_REAL};
}

void session_seek_step(Session *session, uint32_t step) {
    session_go(session, step);
    if (session->step < step)
        session->seek = (Seek){.kind = SEEK_STEP, .forward = true, .at = step};
}

void session_await(Session *session) {
    session_seek(session, SEEK_AWAIT, true);
    session->seek.at = UINT32_MAX;
}

void session_seek_line(Session *session, TraceSite site) {
    session_seek(session, SEEK_LINE, true);
    session->seek.site = site;
}

static bool is_sought(Session *session, uint32_t step) {
    unsigned type = steps_get(session->steps, step).type;
    switch (session->seek.kind) {
    case SEEK_CALLBACK:
        return step == 0 || type == TRACE_START || type == TRACE_FINISH || type == TRACE_ERROR ||
               type == STEP_OTHERS || type == STEP_PART_END || session_must_stop(session, step);
    case SEEK_TEXT:
        return search_matches(session->steps, step, buf_text(&session->search));
    case SEEK_LINE:
        return search_is_on_line(session->steps, step, session->seek.site);
    default:
        return session_meets_breakpoint(session, step);
    }
}

static const char *words_for_failure(Session *session) {
    bool forward = session->seek.forward;
    switch (session->seek.kind) {
    case SEEK_TEXT:
        return forward ? _("No “{text}” after this step. Press N to look the other way.")
                       : _("No “{text}” before this step. Press n to look the other way.");
    case SEEK_BREAKPOINT:
        return forward ? _("No breakpoint is met after this step.")
                       : _("No breakpoint is met before this step.");
    case SEEK_LINE:
        return is_sought(session, session->step) ? _("No other step so far is on line {line}.")
                                                 : _("No step so far is on line {line}.");
    default:
        return forward ? _("No callback starts after this step.")
                       : _("No callback starts before this step.");
    }
}

static void give_up(Session *session) {
    session_tell(session, words_for_failure(session), {"text", buf_text(&session->search)},
                 {"line", NUMBER(session->seek.site.line)});
    session->seek.kind = SEEK_NONE;
}

/* The step is known, but may be yet to come. Until it has, the newest one shows. */
static void await_step(Session *session) {
    Seek seek = session->seek;
    if (seek.kind == SEEK_EVENT)
        session_go_to_event(session, seek.event);
    else if (steps_complete(session->steps))
        session_go(session, seek.at);
    else
        session_seek_step(session, seek.at);
}

/* A line that does not run again goes back to its last run; an endless program is not waited for.
 */
static bool turn_back(Session *session) {
    Seek *seek = &session->seek;
    if (seek->kind != SEEK_LINE || !seek->forward)
        return false;
    seek->forward = false;
    seek->at = session->step;
    return true;
}

static void arrive(Session *session) {
    if (session->seek.kind == SEEK_LINE)
        session_focus(session, PANEL_NONE);
    session_go(session, session->seek.at);
}

bool session_seek_slice(Session *session) {
    Seek *seek = &session->seek;
    const Steps *steps = session->steps;
    if (seek->kind == SEEK_AWAIT) {
        seek->kind = steps_complete(steps) ? SEEK_NONE : SEEK_AWAIT;
        return false;
    }
    if (seek->kind == SEEK_STEP || seek->kind == SEEK_EVENT) {
        await_step(session);
        return false;
    }
    seek->at = MIN(seek->at, steps_last(steps));
    if (seek->forward && steps_get(steps, seek->at).position != seek->position)
        seek->at = MAX(steps_find_within(steps, seek->position), session->step);
    int64_t from = steps_get(steps, seek->at).position;
    while (seek->at != (seek->forward ? steps_last(steps) : 0)) {
        seek->at = seek->forward ? seek->at + 1 : seek->at - 1;
        seek->position = steps_get(steps, seek->at).position;
        if (is_sought(session, seek->at)) {
            arrive(session);
            return false;
        }
        if (llabs(seek->position - from) > SEEK_EVENTS_PER_SLICE)
            return true;
    }
    if (turn_back(session))
        return true;
    if (!seek->forward || steps_complete(steps) || (seek->stays_in_past && !session->grown))
        give_up(session);
    return false;
}
