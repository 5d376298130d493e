/* A part that lies far into a long trace can be drawn only once all before it has been folded. That
 * is done a slice at a time, with the screen as it was, before the part is entered. */
#include "ui/session/internal.h"

enum {
    /* A few milliseconds' work. */
    EVENTS_PER_SLICE = 65536
};

void session_drop_opening(Session *session) {
    Opening *opening = &session->opening;
    view_free(opening->view);
    steps_free(opening->steps);
    if (opening->timeline)
        family_close(session->family, opening->scope.member);
    *opening = (Opening){0};
}

/* Returns whether it can now be drawn at once. */
static bool prepare(Session *session) {
    const Opening *opening = &session->opening;
    uint32_t position = timeline_part(opening->timeline, opening->scope.part)->began_at;
    uint32_t reached =
        view_prepare_to(opening->view ? opening->view : session->view, position, EVENTS_PER_SLICE);
    if (reached < position)
        session_tell(session, _("Reading up to there: {percent}%. Esc cancels."),
                     {"percent", NUMBER(100.0 * reached / position)});
    return reached >= position;
}

bool session_defer(Session *session, Scope scope, uint32_t event) {
    Opening *opening = &session->opening;
    if (!scope.part || opening->timeline)
        return false;
    *opening = (Opening){scope, event, .timeline = family_open(session->family, scope.member)};
    if (opening->timeline != session->timeline) {
        opening->steps = steps_new(opening->timeline, 0);
        opening->view = view_new(opening->steps);
    }
    session_tend_opening(session);
    return true;
}

void session_tend_opening(Session *session) {
    const Opening *opening = &session->opening;
    if (!opening->timeline)
        return;
    buf_truncate(&session->message, 0);
    if (!prepare(session))
        return;
    if (opening->event == TIMELINE_NEVER)
        session_enter_from_outline(session, opening->scope);
    else
        session_visit(session, opening->scope, opening->event);
    session_drop_opening(session);
}

View *session_take_opened_view(Session *session, const Timeline *timeline) {
    View *view = session->opening.timeline == timeline ? session->opening.view : NULL;
    session->opening.view = view ? NULL : session->opening.view;
    return view;
}
