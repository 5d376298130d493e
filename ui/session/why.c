/* Why a callback ran when it did. */
#include "ui/session/internal.h"
#include "ui/session/sheet.h"

#include "report/why.h"

/* The selected line or callback, or else the step's. Says so if there is none. */
static bool find_subject(Session *session, WhySubject *subject) {
    ViewTarget target = session_target(session);
    TraceType type =
        target.event ? timeline_event(session->timeline, target.event).type : TRACE_NONE;
    *subject = (WhySubject){.event = target.event};
    if (type == TRACE_OUTPUT || type == TRACE_ERROR)
        return true;
    if (!target.has_task) {
        session_tell(session,
                     _("No callback is at hand. Go to one with ↑↓, or select one after Tab."));
        return false;
    }
    subject->event = session_run_of(session, target);
    if (subject->event == TIMELINE_NEVER)
        subject->event = timeline_task(session->timeline, target.task)->created_at;
    return true;
}

static void show(Session *session, Answer *answer) {
    sheet_add_answer(sheet_open(session, _("Why"), (SheetOwner){0}), answer);
    answer_done(answer);
}

static void show_why(Session *session, void *subject) {
    Answer answer = {0};
    why_explain(&answer, session->timeline, *(WhySubject *)subject);
    show(session, &answer);
}

void session_open_why(Session *session) {
    WhySubject subject;
    if (find_subject(session, &subject))
        session_work_out(session, CHORE_ANSWER, show_why, &subject);
}

/* The start of the callback shown before the one around `event`, or TIMELINE_NEVER. */
static uint32_t callback_before(const Session *session, uint32_t event) {
    uint32_t run = timeline_run_around(session->timeline, event);
    while (run != TIMELINE_NEVER && run-- > 0) {
        const TimelineRun *earlier = timeline_run(session->timeline, run);
        if (!steps_hides(session->steps, earlier->task, TIMELINE_NEVER))
            return earlier->started_at;
    }
    return TIMELINE_NEVER;
}

typedef struct {
    WhySubject subject;
    const char *name; /* of the other, or "" */
} Rivalry;

static void show_why_before(Session *session, void *rivalry) {
    const char *name = ((Rivalry *)rivalry)->name;
    WhySubject subject = ((Rivalry *)rivalry)->subject;
    WhySubject other = {.event = callback_before(session, subject.event)};
    Buf error = {0};
    if (*name && why_resolve(session->timeline, name, &other, &error) < 0) {
        sheet_add_text(sheet_open(session, _("Why"), (SheetOwner){0}), PLAIN(ROLE_TEXT),
                       error.data);
    } else if (other.event == TIMELINE_NEVER) {
        session_tell(session, _("No callback ran before this one."));
    } else {
        Answer answer = {0};
        why_compare(&answer, session->timeline, other, subject, NULL);
        show(session, &answer);
    }
    buf_done(&error);
}

static void on_rival(void *context, Session *session, const char *name) {
    (void)context;
    Rivalry rivalry = {.name = name};
    if (find_subject(session, &rivalry.subject))
        session_work_out(session, CHORE_ANSWER, show_why_before, &rivalry);
}

void session_open_why_before(Session *session) {
    WhySubject subject;
    if (find_subject(session, &subject))
        session_ask(session, _("Against (name or output; Enter for the one before):"), "", on_rival,
                    NULL);
}
