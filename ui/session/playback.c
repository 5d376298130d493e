/* The playhead: playing, following, and keeping the program a bounded distance ahead. */
#include "ui/session/internal.h"

#include <sys/param.h>

enum {
    /* How far the program may run ahead of the playhead. Small programs finish within it. */
    LEAD_EVENTS = 16 * STEPS_LOOKAHEAD,
    /* A step taken by key moves faster than in play: the reader is waiting for it. */
    KEY_MOTION_SPEED = 2,
};

static void show(Session *session, uint32_t step, double motion_speed) {
    step = MIN(step, steps_last(session->steps));
    if (step != session->step) {
        session->settings.selected = VIEW_NO_ITEM;
        session->settings.shifted = false;
    }
    session->step = step;
    session->position = steps_get(session->steps, step).position;
    session->arriving = true;
    session->motion_ms =
        motion_speed > 0 ? steps_motion_ms(session->steps, step) / motion_speed : 0;
}

void session_go(Session *session, uint32_t step) {
    session->playing = session->following = false;
    session->seek.kind = SEEK_NONE;
    show(session, step, 0);
}

void session_go_to_event(Session *session, uint32_t event) {
    session_go(session, steps_find(session->steps, event));
    if (steps_get(session->steps, session->step).position <= event && session->grown)
        session->seek =
            (Seek){.kind = SEEK_EVENT, .forward = true, .at = session->step, .event = event};
}

static bool is_at_end(const Session *session) {
    return session->step == steps_last(session->steps);
}

void session_step_forward(Session *session) {
    if (session->seek.kind == SEEK_STEP) {
        session->seek.at += session->seek.at < UINT32_MAX;
    } else if (!is_at_end(session)) {
        session_go(session, session->step);
        show(session, session->step + 1, MAX(KEY_MOTION_SPEED, session->settings.speed));
    } else if (steps_complete(session->steps)) {
        session_tell(session, _("This is the last step. Home goes back to the start."));
    } else {
        session_seek_step(session, session->step + 1);
    }
}

bool session_must_stop(Session *session, uint32_t step) {
    for (size_t i = 0; i < session->layer_count; i++) {
        const Layer *layer = &session->layers[i];
        if (layer->mode->stops_at && layer->mode->stops_at(layer->self, session, step))
            return true;
    }
    return false;
}

bool session_meets_breakpoint(Session *session, uint32_t step) {
    const Breakpoint *hit = breakpoints_hit(&session->breakpoints, session->steps, step);
    if (hit) {
        Buf where = {0};
        breakpoints_describe(&where, hit);
        session_tell(session, _("Breakpoint: {where}"), {"where", buf_text(&where)});
        buf_done(&where);
    }
    return hit;
}

static void play_one(Session *session) {
    show(session, session->step + 1, session->settings.speed);
    if (session_must_stop(session, session->step) ||
        session_meets_breakpoint(session, session->step))
        session->playing = false;
}

void session_play(Session *session, bool playing) {
    bool over = is_at_end(session) && steps_complete(session->steps);
    session_go(session, playing && over ? 0 : session->step);
    session->playing = playing;
    if (playing && !over && !is_at_end(session))
        play_one(session);
}

void session_follow(Session *session) {
    session_go(session, UINT32_MAX);
    session->following = true;
}

static void follow(Session *session) {
    uint32_t last = steps_last(session->steps);
    uint32_t step =
        session->breakpoints.count ? steps_find_within(session->steps, session->position) : last;
    while (step < last && session->following)
        session->following = !session_meets_breakpoint(session, ++step);
    show(session, step, 0);
    session->following &= !steps_complete(session->steps);
}

static void settle_arrival(Session *session) {
    if (session->arriving)
        session->arrived_ms = session->now_ms;
    session->arriving = false;
}

/* Returns the time until the next step is due, or SESSION_IDLE. */
static int64_t play(Session *session) {
    uint64_t due_ms = session->arrived_ms;
    while (session->playing) {
        if (is_at_end(session)) {
            session->playing = !steps_complete(session->steps);
            break;
        }
        due_ms +=
            (uint64_t)(steps_duration_ms(session->steps, session->step) / session->settings.speed) +
            1;
        if (due_ms > session->now_ms)
            return (int64_t)(due_ms - session->now_ms);
        /* Steps shorter than a frame are passed over, but lost time is not made up for. */
        if (session->now_ms - due_ms > 2 * (uint64_t)SESSION_FRAME_MS)
            due_ms = session->now_ms;
        play_one(session);
        session->arrived_ms = due_ms;
        session->arriving = false;
    }
    return SESSION_IDLE;
}

static void hold_program(Session *session) {
    if (session->present && !session->wanted_whole) {
        run_hold_at(session->run, 0);
        return;
    }
    const Seek *seek = &session->seek;
    uint32_t last = steps_last(session->steps);
    uint32_t step = session->step;
    if (seek->kind && seek->kind != SEEK_LINE && seek->forward)
        step = MIN(seek->at, last);
    /* With no step ahead, what has been read is all folded away, however much that is. */
    uint32_t position = step == last ? timeline_count(session->timeline)
                                     : steps_get(session->steps, step + 1).position;
    run_hold_at(session->run, session->wanted_whole || session->following
                                  ? TIMELINE_NEVER
                                  : MIN(position, TIMELINE_NEVER - LEAD_EVENTS) + LEAD_EVENTS);
}

double session_motion(const Session *session) {
    if (session->motion_ms <= 0)
        return 0;
    double elapsed_ms = session->arriving ? 0 : (double)(session->now_ms - session->arrived_ms);
    return MAX(1 - elapsed_ms / session->motion_ms, 0);
}

int64_t session_advance(Session *session, uint64_t now_ms) {
    session->now_ms = now_ms;
    session_tend_chore(session);
    session_tend_opening(session);
    session_tend_present(session);
    session_catch_up(session);
    int64_t outline_ms = session_tend_outline(session);
    bool busy = session->seek.kind && session_seek_slice(session);
    session_resume_page(session);
    if (session->following)
        follow(session);
    settle_arrival(session);
    int64_t wait_ms = session->outline.shown ? outline_ms : play(session);
    hold_program(session);
    if (busy || session->grown || session->opening.timeline || session->sequel.is_due ||
        session_is_leaving_past(session))
        return 0;
    if (session_motion(session) > 0 || session_keeps_picture(session) || session->chore)
        return wait_ms == SESSION_IDLE ? SESSION_FRAME_MS : MIN(wait_ms, SESSION_FRAME_MS);
    return wait_ms;
}
