/* Which process, test or request is on show. */
#include "ui/session/internal.h"

#include "base/mem.h"
#include "lang/stored.h"
#include "outline/choose.h"
#include "playback/share.h"

#include <stdlib.h>
#include <string.h>

MemberId session_shown_member(const Session *session) {
    return session->narrowed ? session->scope.member : family_main_id(session->family);
}

bool session_shows_terminal(const Session *session) {
    return session->narrowed && session->scope.member == MEMBER_TERMINAL;
}

/* NULL until it has begun: the root has the main timeline only until the user's code turns up. */
static Timeline *open_member(Family *family, MemberId id) {
    Timeline *timeline = family_open(family, id);
    if (!timeline || timeline_begin(timeline))
        return timeline;
    family_close(family, id);
    return NULL;
}

static void say_why_closed(Session *session, MemberId id) {
    const Member *member = family_member(session->family, id);
    bool may_come = !family_finish(session->family);
    Buf gap = {0};
    stored_add(&gap, buf_text(&member->gap));
    if (may_come && session->is_recording && member->traced)
        session_tell(session, _("The recording has not been read that far yet."));
    else if (id == MEMBER_TERMINAL && !family_is_known(session->family))
        session_tell(session, _("This run is of one process, whose output is in the console."));
    else if (id == MEMBER_TERMINAL)
        session_tell(session, _("The command has printed nothing."));
    else if (member->gap.len)
        session_tell(session, _("That was not traced: {reason}."), {"reason", buf_text(&gap)});
    else if (may_come && member->fate == FATE_RUNNING)
        session_tell(session, _("That has run none of your code so far, so it has no steps."));
    else
        session_tell(session, _("That ran none of your code, so it has no steps."));
    buf_done(&gap);
}

void session_name_process(Session *session) {
    buf_truncate(&session->process, 0);
    outline_add_short_title(&session->process, session_outline(session), session->scope.member);
}

static void turn_to(Session *session, Scope scope, Timeline *timeline) {
    bool was_open = session->narrowed;
    MemberId left = session->scope.member;
    if (session_shows_terminal(session))
        session->settings.layout.zoomed = PANEL_NONE;
    session_focus(session, PANEL_NONE);
    session->narrowed = true;
    session->scope = scope;
    session_name_process(session);
    session_turn_to(session, timeline);
    if (was_open)
        family_close(session->family, left);
    if (scope.member == MEMBER_TERMINAL) {
        session->settings.focus = session->settings.layout.zoomed = PANEL_CONSOLE;
        session_follow(session);
    }
}

bool session_enter(Session *session, Scope scope) {
    if (!session->narrowed || session->scope.member != scope.member ||
        session->scope.part != scope.part) {
        Timeline *timeline = open_member(session->family, scope.member);
        if (!timeline) {
            say_why_closed(session, scope.member);
            return false;
        }
        turn_to(session, scope, timeline);
    }
    session_stop_awaiting(session);
    buf_done(&session->refusal);
    session->outline.is_home = true;
    session_hide_outline(session);
    return true;
}

void session_enter_terminal(Session *session) {
    session_enter(session, (Scope){MEMBER_TERMINAL, 0});
}

void session_visit(Session *session, Scope scope, uint32_t event) {
    const Timeline *timeline = family_open(session->family, scope.member);
    if (!share_spans_event(timeline, scope.part, event))
        scope.part = 0;
    /* Someone who has the whole of a script before them keeps it. */
    bool stays = !session->narrowed && !session->outline.shown && timeline == session->timeline;
    if (stays || (!session_defer(session, scope, event) && session_enter(session, scope))) {
        session_focus(session, PANEL_NONE);
        session_go_to_event(session, event);
    }
    family_close(session->family, scope.member);
}

void session_jump(Session *session, uint32_t event) {
    TracePart part = steps_part(session->steps);
    session_visit(session, (Scope){session_shown_member(session), part}, event);
    if (part != steps_part(session->steps))
        session_tell(session,
                     timeline_part(session->timeline, part)->kind == PART_TEST
                         ? _("That is outside the test, so this is its whole process.")
                         : _("That is outside the request, so this is its whole process."));
}

void session_enter_other(Session *session) {
    ShareOthers others = share_others(session->steps, steps_get(session->steps, session->step));
    session_visit(session, (Scope){session->scope.member, others.part}, others.event);
}

static bool is_namesake(const OutlineRow *row, const Likeness *likeness) {
    return row->kind == likeness->kind && strcmp(row->name, likeness->name) == 0;
}

static Likeness likeness_of(const Outline *outline, Scope scope) {
    const OutlineRow *row = outline_find(outline, scope);
    Likeness likeness = {mem_strdup(row->name), row->kind, 0};
    for (size_t i = 0; outline_row(outline, i) != row; i++)
        likeness.nth += is_namesake(outline_row(outline, i), &likeness);
    return likeness;
}

static const OutlineRow *find_like(const Outline *outline, const Likeness *likeness) {
    size_t seen = 0;
    for (size_t i = 0; i < outline_count(outline); i++)
        if (is_namesake(outline_row(outline, i), likeness) && seen++ == likeness->nth)
            return outline_row(outline, i);
    return NULL;
}

MemberId session_counterpart(Session *session, Family *other) {
    if (!session->narrowed)
        return family_main_id(other);
    if (session_shows_terminal(session))
        return MEMBER_TERMINAL;
    Likeness likeness = likeness_of(session_outline(session), (Scope){session->scope.member, 0});
    Outline *outline = outline_new(other);
    const OutlineRow *row = find_like(outline, &likeness);
    size_t traced_count = 0;
    for (MemberId id = MEMBER_ROOT; id < family_count(other); id++)
        traced_count += family_member(other, id)->traced;
    MemberId lone = traced_count == 1 ? family_main_id(other) : SESSION_NO_MEMBER;
    MemberId id = row && row->traced ? row->scope.member : lone;
    outline_free(outline);
    free(likeness.name);
    return id;
}

bool session_is_awaiting(const Session *session) {
    return session->awaited.only || session->awaited.likeness.name;
}

void session_stop_awaiting(Session *session) {
    free(session->awaited.likeness.name);
    free(session->awaited.notes);
    session->awaited = (Awaited){0};
}

void session_leave_scope(Session *session) {
    if (!session->narrowed)
        return;
    if (session_shows_terminal(session)) {
        session->awaited.only = session->outline.shown ? NULL : "terminal";
        session->settings.focus = session->settings.layout.zoomed = PANEL_NONE;
    } else if (!session->outline.shown) {
        TimelineText notes = timeline_notes(session->timeline);
        session->awaited.likeness = likeness_of(session_whole_outline(session), session->scope);
        session->awaited.notes = notes.len ? mem_dup(notes.text, notes.len) : NULL;
    }
    session->narrowed = false;
    session->scope = (Scope){0};
}

/* A live run cannot wait to see whether a name is ambiguous, so the first to bear it wins. */
static bool choose_only(Session *session, Scope *scope, Buf *error) {
    const Outline *outline = session_outline(session);
    if (outline_choose(outline, session->awaited.only, scope, error) == 0)
        return true;
    Buf first = {0};
    Buf ignored = {0};
    buf_printf(&first, "%s#1", session->awaited.only);
    bool found =
        !session->is_recording && outline_choose(outline, first.data, scope, &ignored) == 0;
    buf_done(&first);
    buf_done(&ignored);
    return found;
}

static bool choose_awaited(Session *session, Scope *scope, Buf *error) {
    if (session->awaited.only)
        return choose_only(session, scope, error);
    const OutlineRow *row = find_like(session_outline(session), &session->awaited.likeness);
    *scope = row ? row->scope : *scope;
    lang_add(error, _("This run has no “{name}”."), {"name", session->awaited.likeness.name});
    return row;
}

static void enter_awaited(Session *session, Scope scope, Timeline *timeline) {
    const char *notes = session->awaited.notes;
    if (notes && !timeline_notes(timeline).len)
        timeline_append(
            timeline, &(TraceEvent){.type = TRACE_NOTES, .text = notes, .text_len = strlen(notes)},
            &session->message);
    overview_select_scope(&session->outline.overview, scope);
    session_enter(session, scope);
    session->playing = session->config.play && !session->following;
}

void session_check_awaited(Session *session) {
    bool is_over = family_finish(session->family);
    if (!session_is_awaiting(session) || (session->is_recording && !is_over))
        return;
    Scope scope = {0};
    Buf error = {0};
    bool chosen = choose_awaited(session, &scope, &error);
    Timeline *timeline = chosen ? open_member(session->family, scope.member) : NULL;
    if (timeline) {
        enter_awaited(session, scope, timeline);
        family_close(session->family, scope.member);
    } else if (is_over) {
        session_tell(session, buf_text(&error));
        if (session->awaited.only && session->awaited.only == session->config.only)
            buf_puts(&session->refusal, buf_text(&error));
        session_stop_awaiting(session);
    }
    buf_done(&error);
}

const char *session_refusal(const Session *session) {
    return session->refusal.len ? session->refusal.data : NULL;
}
