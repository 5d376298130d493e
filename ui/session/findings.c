/* The findings of the whole run, or of the part on show, each leading to its process and moment. */
#include "ui/session/internal.h"
#include "ui/session/sheet.h"

#include "base/mem.h"
#include "report/survey.h"
#include "words/label.h"

#include <stdlib.h>

enum {
    /* Each has to be read back from the shelf. */
    MEMBERS_WORTH_A_WORD = 16
};

typedef struct {
    Scope scope;
    uint32_t event;
} Moment;

typedef struct {
    Sheet *sheet;
    Moment *moments;
    size_t count, capacity;
} Report;

static void add_finding(void *self, MemberId member, const Timeline *timeline,
                        const Finding *finding, FindingPlace place) {
    Report *report = self;
    Sheet *sheet = report->sheet;
    if (report->count > 0)
        sheet_add_text(sheet, PLAIN(ROLE_TEXT), "");
    Buf title = {0};
    Buf site = {0};
    label_add_site(&site, timeline, finding->site);
    const char *heading = site.len ? _("{finding}, at {place}") : "{finding}";
    if (finding->times > 1)
        heading = site.len
                      ? P_("{finding}, at {place} ({count} time)",
                           "{finding}, at {place} ({count} times)", finding->times)
                      : P_("{finding} ({count} time)", "{finding} ({count} times)", finding->times);
    lang_add(&title, heading, {"finding", finding->title}, {"place", buf_text(&site)},
             {"count", NUMBER(finding->times)});
    buf_done(&site);
    sheet_add(sheet, (SheetLine){.text = title.data,
                                 .style = BOLD(ROLE_TEXT),
                                 .chosen = true,
                                 .value = (uint32_t)report->count});
    buf_done(&title);
    report->moments =
        mem_reserve(report->moments, &report->capacity, report->count + 1, sizeof(Moment));
    report->moments[report->count++] = (Moment){{member, finding->part}, finding->event};

    Answer rest = {0};
    findings_tell_place(&rest, place, TIMELINE_NEVER);
    answer_printf(&rest, ANSWER_TEXT, TIMELINE_NEVER, "%s", finding->explanation);
    for (size_t i = 0; i < rest.count; i++)
        rest.lines[i].role = ANSWER_ITEM;
    answer_add_source(&rest, timeline, finding->site, finding->event);
    sheet_add_answer(sheet, &rest);
    answer_done(&rest);
}

static void go_there(void *self, Session *session, uint32_t nth) {
    Report *report = self;
    Moment moment = report->moments[nth];
    session_remove(session, report->sheet);
    session_visit(session, moment.scope, moment.event);
}

static void release(void *self) {
    Report *report = self;
    free(report->moments);
    free(report);
}

/* NULL for the whole run. */
static const Scope *scope_of(const Session *session) {
    bool is_inside =
        session->narrowed && !session->outline.shown && !session_shows_terminal(session);
    return is_inside ? &session->scope : NULL;
}

static void show_findings(Session *session) {
    const Outline *outline = session_outline(session);
    const Scope *only = scope_of(session);
    Report *report = mem_alloc(1, sizeof *report);
    Sheet *sheet = report->sheet = sheet_open(
        session, _("Findings"), (SheetOwner){report, .choose = go_there, .free = release});
    Survey survey = survey_visit(outline, only, add_finding, report);
    if (survey.count == 0 && survey.gaps.len)
        sheet_add_text(sheet, PLAIN(ROLE_TEXT), _("None as far as the trace goes."));
    else if (survey.count == 0)
        sheet_add_text(
            sheet, PLAIN(ROLE_TEXT),
            _("None: no starved queue, blocked loop, order that hung on timing, unhandled "
              "rejection or await that never resumed."));
    sheet_add_text(sheet, PLAIN(ROLE_MUTED), buf_text(&survey.findings));
    Answer coverage = {0};
    survey_tell_coverage(&coverage, &survey, outline, only);
    sheet_add_answer(sheet, &coverage);
    answer_done(&coverage);
    survey_done(&survey);
}

void session_open_findings(Session *session) {
    bool has_many = !scope_of(session) && family_count(session->family) > MEMBERS_WORTH_A_WORD;
    session_work_out(session, has_many ? TIMELINE_NEVER : timeline_count(session->timeline),
                     show_findings);
}
