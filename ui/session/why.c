/* The answers that come from the trace at hand: why, and the findings. */
#include "ui/session/internal.h"
#include "ui/session/sheet.h"

#include "report/findings.h"
#include "report/why.h"
#include "words/label.h"

enum {
    /* An answer about fewer events than this takes less than a frame. */
    EVENTS_WORTH_A_WORD = 200000
};

/* Each answer reads the whole trace in one go, so on a long one the screen first says so. */
static void work_out(Session *session, void (*answer)(Session *session)) {
    uint32_t count = timeline_count(session->timeline);
    if (count < EVENTS_WORTH_A_WORD) {
        answer(session);
        return;
    }
    session_play(session, false);
    session_say(session, "Looking through %u events…", count);
    session->chore = (Chore){.work = answer};
}

/* The selected line or callback, or else the step's. Says so if there is none. */
static bool find_subject(Session *session, WhySubject *subject) {
    ViewTarget target = session_target(session);
    TraceType type =
        target.event ? timeline_event(session->timeline, target.event).type : TRACE_NONE;
    *subject = (WhySubject){.event = target.event};
    if (type == TRACE_OUTPUT || type == TRACE_ERROR)
        return true;
    if (!target.has_task) {
        session_say(session, "No callback is at hand. Go to one with ↑↓, or select one after Tab.");
        return false;
    }
    subject->event = session_run_of(session, target);
    if (subject->event == TIMELINE_NEVER)
        subject->event = timeline_task(session->timeline, target.task)->created_at;
    return true;
}

static void show(Session *session, Answer *answer) {
    sheet_add_answer(sheet_open(session, "Why", (SheetOwner){0}), answer);
    answer_done(answer);
}

static void show_why(Session *session) {
    WhySubject subject;
    if (!find_subject(session, &subject))
        return;
    Answer answer = {0};
    why_explain(&answer, session->timeline, subject);
    show(session, &answer);
}

void session_open_why(Session *session) {
    work_out(session, show_why);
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

static void show_why_before(Session *session) {
    const char *name = buf_text(&session->rival);
    WhySubject subject;
    if (!find_subject(session, &subject))
        return;
    WhySubject other = {.event = callback_before(session, subject.event)};
    Buf error = {0};
    if (*name && why_resolve(session->timeline, name, &other, &error) < 0) {
        sheet_add_text(sheet_open(session, "Why", (SheetOwner){0}), PLAIN(ROLE_TEXT), error.data);
    } else if (other.event == TIMELINE_NEVER) {
        session_say(session, "No callback ran before this one.");
    } else {
        Answer answer = {0};
        why_compare(&answer, session->timeline, other, subject);
        show(session, &answer);
    }
    buf_done(&error);
}

static void on_rival(void *context, Session *session, const char *name) {
    (void)context;
    buf_truncate(&session->rival, 0);
    buf_puts(&session->rival, name);
    work_out(session, show_why_before);
}

void session_open_why_before(Session *session) {
    WhySubject subject;
    if (find_subject(session, &subject))
        session_ask(session, "Against (name or output; Enter for the one before):", "", on_rival,
                    NULL);
}

static void add_finding(Sheet *sheet, const Timeline *timeline, const Finding *finding) {
    Buf title = {0};
    buf_puts(&title, finding->title);
    if (finding->site.file) {
        buf_puts(&title, ", at ");
        label_add_site(&title, timeline, finding->site);
    }
    if (finding->times > 1)
        buf_printf(&title, " (%u times)", finding->times);
    sheet_add(sheet, (SheetLine){.text = title.data,
                                 .style = BOLD(ROLE_TEXT),
                                 .chosen = true,
                                 .value = finding->event});
    sheet_add(sheet, (SheetLine){.text = finding->explanation, .indent = 2});
    Answer source = {0};
    answer_add_source(&source, timeline, finding->site, finding->event);
    sheet_add_answer(sheet, &source);
    answer_done(&source);
    buf_done(&title);
}

static void show_findings(Session *session) {
    Findings findings = findings_collect(session->timeline);
    Sheet *sheet = sheet_open(session, "Findings", (SheetOwner){0});
    Buf gap = {0};
    findings_add_gap(&gap, session->timeline);
    if (gap.len)
        sheet_add_text(sheet, PLAIN(ROLE_MUTED), gap.data);
    buf_done(&gap);
    if (findings.count == 0 && !timeline_is_complete(session->timeline))
        sheet_add_text(sheet, PLAIN(ROLE_TEXT), "None as far as the trace goes.");
    else if (findings.count == 0)
        sheet_add_text(sheet, PLAIN(ROLE_TEXT),
                       "None: no starved queue, blocked loop, order that hung on timing, unhandled "
                       "rejection or await that never resumed.");
    for (size_t i = 0; i < findings.count; i++) {
        if (i > 0)
            sheet_add_text(sheet, PLAIN(ROLE_TEXT), "");
        add_finding(sheet, session->timeline, &findings.items[i]);
    }
    if (findings.left_out) {
        Buf text = {0};
        buf_printf(&text, "%zu more like these are left out.", findings.left_out);
        sheet_add_text(sheet, PLAIN(ROLE_MUTED), text.data);
        buf_done(&text);
    }
    findings_done(&findings);
}

void session_open_findings(Session *session) {
    work_out(session, show_findings);
}
