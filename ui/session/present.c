/* Under --last the run moves on to a new family now and then. Whoever follows it moves along.
 * Anyone else keeps the old one, so what they are looking at never ages out under them. */
#include "ui/session/internal.h"

#include <sys/param.h>

Family *session_run_family(const Session *session) {
    return session->present ? session->present : session->family;
}

void session_note_present(void *context, Family *next) {
    Session *session = context;
    /* On the virtual clock the program can wait until it is wanted, and then nothing is missed. */
    run_hold_at(session->run, session->wanted_whole ? TIMELINE_NEVER : 0);
    session_discard(session, (Rubbish){.family = session->present});
    session->present = next;
    session->host.wake(session->host.context);
}

static bool is_going_past_end(const Session *session) {
    uint32_t last = steps_last(session->steps);
    if (session->seek.kind)
        return session->seek.forward && !session->seek.stays_in_past && session->seek.at >= last &&
               !session->grown;
    return session->playing && session->step == last && !session->grown;
}

bool session_is_leaving_past(const Session *session) {
    if (!session->present || session->chore || session->opening.timeline ||
        session->sequel.is_due || session->question.label)
        return false;
    if (!session->outline.shown)
        return !session->scope.part && (session->following || is_going_past_end(session));
    return session->layers[session->layer_count - 1].self == &session->outline &&
           !session->outline.overview.moved;
}

/* Members are numbered anew, as the finished go. */
static MemberId find_in_present(const Session *session, MemberId id) {
    const Member *member = family_member(session->family, id);
    for (MemberId other = MIN(id, family_count(session->present) - 1); id > MEMBER_ROOT; other--) {
        const Member *like = family_member(session->present, other);
        if (other <= MEMBER_ROOT)
            return SESSION_NO_MEMBER;
        if (like->pid == member->pid && like->thread == member->thread &&
            like->started_us == member->started_us)
            return other;
    }
    return id;
}

/* The event of `next` that the last of `old` became, or 0 if that was dropped. */
static uint32_t find_last_seen(const Timeline *old, const Timeline *next) {
    const TimelineDropped *dropped = timeline_dropped(next);
    uint32_t count = timeline_count(old);
    int64_t time_us = count ? timeline_event(old, count - 1).time_us : 0;
    if (!count || (dropped && time_us < dropped->until_us))
        return 0;
    uint32_t alike = count - timeline_event_at_time(old, time_us, 0, count);
    return timeline_event_at_time(next, time_us, dropped ? dropped->position : 0,
                                  timeline_count(next)) +
           alike - 1;
}

/* Once the new steps have been made as far as the old ones went. */
static void go_on(Session *session) {
    Sequel sequel = session->sequel;
    if (!sequel.is_due || session->seek.kind)
        return;
    session->sequel.is_due = false;
    session->playing = sequel.playing;
    if (sequel.seek == SEEK_STEP)
        session_seek_step(session, session->step + sequel.is_seamless);
    else if (sequel.seek && sequel.seek != SEEK_LINE)
        session_seek(session, sequel.seek, true);
    session->seek.stays_in_past = false;
}

static void move_to_present(Session *session) {
    bool following = session->following;
    Sequel sequel = {.is_due = !following && !session->outline.shown,
                     .playing = session->playing,
                     .seek = session->seek.kind};
    MemberId id = session->narrowed ? find_in_present(session, session->scope.member) : 0;
    bool is_gone = id == SESSION_NO_MEMBER;
    if (is_gone || (session->outline.shown && !session_shows_terminal(session)))
        session->narrowed = false;
    session->scope = (Scope){session->narrowed ? id : 0, 0};

    Family *old = session->family;
    session->family = session->present;
    session->present = NULL;
    session_drop_outline(session);
    Timeline *timeline = family_open(session->family, session_shown_member(session));
    uint32_t last_seen = find_last_seen(session->timeline, timeline);
    if (session->narrowed)
        session_name_process(session);
    session_turn_to(session, timeline);
    session_discard(session, (Rubbish){.family = old});
    if (is_gone) {
        session_show_outline(session);
    } else if (following) {
        session_follow(session);
    } else if (sequel.is_due) {
        sequel.is_seamless = last_seen != 0;
        session->sequel = sequel;
        session_go_to_event(session, last_seen);
    }
    /* Following looks for breakpoints from there on. */
    if (following && last_seen)
        session->position = last_seen + 1;
}

void session_tend_present(Session *session) {
    go_on(session);
    if (!session_is_leaving_past(session))
        return;
    if (!session->unsaved || session->was_warned_of_notes) {
        session->unsaved = session->unsaved_elsewhere = session->was_warned_of_notes = false;
        move_to_present(session);
        return;
    }
    session_go(session, session->step);
    session->outline.overview.moved = session->was_warned_of_notes = true;
    session_tell(session, _("Going on loses your notes. Press s to save them, or End to go on."));
}
