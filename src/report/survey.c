#include "report/survey.h"

#include "base/mem.h"
#include "outline/coverage.h"
#include "report/answer.h"
#include "report/findings.h"
#include "words/label.h"

#include <stdlib.h>
#include <string.h>

/* The same trouble at the same line, in any process. */
typedef struct {
    char *key;
    char *code; /* since two scripts may both be called [eval] */
    size_t repeats;
} Known;

typedef struct {
    Survey survey;
    const Outline *outline;
    bool json;
    SurveyVisitor *visit; /* NULL to write them out */
    void *context;
    bool names_members;
    Known *known;
    size_t known_count, known_capacity;
    size_t left_out;
} Surveyor;

static bool is_new(Surveyor *surveyor, size_t known_before, const Timeline *timeline,
                   const Finding *finding) {
    Buf key = {0};
    label_add_site(&key, timeline, finding->site);
    buf_printf(&key, ": %s", findings_kind_word(finding->kind));
    TimelineText line = timeline_source_line(timeline, finding->site.file, finding->site.line);
    char *code = mem_dup(line.text, line.len);
    for (size_t i = 0; finding->site.file && i < known_before; i++) {
        Known *known = &surveyor->known[i];
        if (strcmp(known->key, key.data) == 0 && strcmp(known->code, code) == 0) {
            known->repeats++;
            free(code);
            buf_done(&key);
            return false;
        }
    }
    surveyor->known = mem_reserve(surveyor->known, &surveyor->known_capacity,
                                  surveyor->known_count + 1, sizeof(Known));
    surveyor->known[surveyor->known_count++] = (Known){buf_take(&key), code, 0};
    return true;
}

static void add_finding(Surveyor *surveyor, MemberId member, const Timeline *timeline,
                        const Finding *finding) {
    Buf *out = &surveyor->survey.findings;
    FindingPlace place = {
        .process =
            surveyor->names_members ? outline_find(surveyor->outline, (Scope){member, 0}) : NULL,
        .part =
            finding->part ? outline_find(surveyor->outline, (Scope){member, finding->part}) : NULL,
    };
    if (surveyor->visit) {
        surveyor->visit(surveyor->context, member, timeline, finding, place);
    } else if (surveyor->json) {
        findings_add_json(out, timeline, finding, place);
    } else {
        buf_puts(out, out->len ? "\n" : "");
        findings_add_text(out, timeline, finding, place);
    }
}

static void add_new_lines(Buf *out, const char *lines) {
    for (size_t len = 0; *lines; lines += len) {
        len = strcspn(lines, "\n") + 1;
        if (!memmem(buf_text(out), out->len, lines, len))
            buf_add(out, lines, len);
    }
}

static void survey_member(Surveyor *surveyor, Scope scope) {
    Family *family = outline_family(surveyor->outline);
    const Timeline *timeline = family_open(family, scope.member);
    if (!timeline)
        return;
    Findings findings = findings_collect_within(timeline, scope.part);
    /* Two findings of one member may share a line, so only earlier members' make one a repeat. */
    size_t known_before = surveyor->known_count;
    for (size_t i = 0; i < findings.count; i++) {
        surveyor->survey.count++;
        if (surveyor->json || is_new(surveyor, known_before, timeline, &findings.items[i]))
            add_finding(surveyor, scope.member, timeline, &findings.items[i]);
    }
    surveyor->left_out += findings.left_out;
    add_new_lines(&surveyor->survey.gaps, buf_text(&findings.gaps));
    findings_done(&findings);
    family_close(family, scope.member);
}

static void add_the_unshown(Surveyor *surveyor) {
    Buf *out = &surveyor->survey.findings;
    for (size_t i = 0; i < surveyor->known_count; i++) {
        const Known *known = &surveyor->known[i];
        if (known->repeats) {
            buf_putc(out, '\n');
            prose_add_line(out,
                           P_("{finding}, also in {count} more process (--json lists each).",
                              "{finding}, also in {count} more processes (--json lists each).",
                              known->repeats),
                           {"finding", known->key}, {"count", NUMBER(known->repeats)});
        }
        free(known->key);
        free(known->code);
    }
    free(surveyor->known);
    if (surveyor->left_out && !surveyor->json) {
        buf_putc(out, '\n');
        prose_add_line(out,
                       P_("Not shown: {count} more of these kinds.",
                          "Not shown: {count} more of these kinds.", surveyor->left_out),
                       {"count", NUMBER(surveyor->left_out)});
    }
}

static Survey survey_with(Surveyor surveyor, const Scope *only) {
    const Outline *outline = surveyor.outline;
    const Family *family = outline_family(outline);
    surveyor.names_members = family_count(family) > MEMBER_ROOT + 1;
    coverage_add_crashes(&surveyor.survey.gaps, outline, only);
    coverage_add_gaps(&surveyor.survey.gaps, outline, only);
    if (only)
        survey_member(&surveyor, *only);
    for (MemberId id = MEMBER_ROOT; !only && id < family_count(family); id++)
        survey_member(&surveyor, (Scope){id, 0});
    add_the_unshown(&surveyor);
    return surveyor.survey;
}

Survey survey_make(const Outline *outline, const Scope *only, bool json) {
    return survey_with((Surveyor){.outline = outline, .json = json}, only);
}

Survey survey_visit(const Outline *outline, const Scope *only, SurveyVisitor *visit,
                    void *context) {
    return survey_with((Surveyor){.outline = outline, .visit = visit, .context = context}, only);
}

void survey_done(Survey *survey) {
    buf_done(&survey->findings);
    buf_done(&survey->gaps);
}

void survey_tell_coverage(Answer *answer, const Survey *survey, const Outline *outline,
                          const Scope *only) {
    const OutlineRow *row = only ? outline_find(outline, *only) : NULL;
    Buf covered = {0};
    const char *text = _("Covered: nothing, for the terminal runs no code.");
    if (row) {
        outline_add_title(&covered, row);
        text = _("Covered: only {parts}.");
    } else if (!only) {
        coverage_add_counts(&covered, outline);
        text = survey->gaps.len ? _("Covered: {parts}.")
                                : _("Covered: {parts}: all of your code that ran.");
    }
    answer_say(answer, ANSWER_TEXT, TIMELINE_NEVER, text, {"parts", buf_text(&covered)});
    buf_done(&covered);
    if (survey->gaps.len)
        answer_say(answer, ANSWER_TEXT, TIMELINE_NEVER, _("Not covered:"));
    for (const char *line = buf_text(&survey->gaps); *line; line += strcspn(line, "\n") + 1)
        answer_printf(answer, ANSWER_ITEM, TIMELINE_NEVER, "- %.*s", (int)strcspn(line, "\n"),
                      line);
}

void survey_add_coverage(Buf *out, const Survey *survey, const Outline *outline,
                         const Scope *only) {
    Answer answer = {0};
    survey_tell_coverage(&answer, survey, outline, only);
    answer_add_text(out, &answer);
    answer_done(&answer);
}
