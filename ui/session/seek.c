/* Searches for a step, a slice at a time, so that keys are heard and progress is shown. */
#include "ui/session/internal.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* A few milliseconds' searching. */
    SEEK_EVENTS_PER_SLICE = 100000
};

void session_seek(Session *session, SeekKind kind, bool forward) {
    session_go(session, session->step);
    session->seek = (Seek){
        .kind = kind, .forward = forward, .at = session->step, .position = session->position};
}

void session_seek_step(Session *session, uint32_t step) {
    session_go(session, step);
    if (session->step < step)
        session->seek = (Seek){.kind = SEEK_STEP, .forward = true, .at = step};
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

static void give_up(Session *session) {
    const Seek *seek = &session->seek;
    const char *side = seek->forward ? "after" : "before";
    if (seek->kind == SEEK_TEXT)
        session_say(session, "No “%s” %s this step. Press %c to look the other way.",
                    buf_text(&session->search), side, seek->forward ? 'N' : 'n');
    else if (seek->kind == SEEK_BREAKPOINT)
        session_say(session, "No breakpoint is met %s this step.", side);
    else if (seek->kind == SEEK_LINE)
        session_say(session, "No %sstep so far is on line %u.",
                    is_sought(session, session->step) ? "other " : "", seek->site.line);
    else
        session_say(session, "No callback starts %s this step.", side);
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
    if (!seek->forward || steps_complete(steps))
        give_up(session);
    return false;
}
