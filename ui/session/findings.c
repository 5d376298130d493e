/* The findings of the whole run, or of the part on show, each leading to its process and moment. */
#include "ui/session/internal.h"
#include "ui/session/sheet.h"

#include "report/survey.h"
#include "words/label.h"

typedef struct {
    Sheet *sheet;
    size_t count;
} Report;

static void add_finding(void *self, MemberId member, const Timeline *timeline,
                        const Finding *finding, FindingPlace place) {
    Report *report = self;
    Sheet *sheet = report->sheet;
    if (report->count++ > 0)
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
                                 .value = finding->event,
                                 .is_anywhere = true,
                                 .scope = {member, finding->part}});
    buf_done(&title);

    Answer rest = {0};
    findings_tell_place(&rest, place, TIMELINE_NEVER);
    answer_printf(&rest, ANSWER_TEXT, TIMELINE_NEVER, "%s", finding->explanation);
    for (size_t i = 0; i < rest.count; i++)
        rest.lines[i].role = ANSWER_ITEM;
    answer_add_source(&rest, timeline, finding->site, finding->event);
    sheet_add_answer(sheet, &rest);
    answer_done(&rest);
}

/* NULL for the whole run. */
static const Scope *scope_of(const Session *session) {
    bool is_inside =
        session->narrowed && !session->outline.shown && !session_shows_terminal(session);
    return is_inside ? &session->scope : NULL;
}

static void show_findings(Session *session, void *context) {
    (void)context;
    Outline *outline = outline_new(session->family);
    const Scope *only = scope_of(session);
    Sheet *sheet = sheet_open(session, _("Findings"), (SheetOwner){0});
    Survey survey = survey_visit(outline, only, add_finding, &(Report){.sheet = sheet});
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
    outline_free(outline);
}

void session_open_findings(Session *session) {
    session_work_out(session, CHORE_ANSWER, show_findings, NULL);
}
