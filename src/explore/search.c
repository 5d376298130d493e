#include "explore/search.h"

#include "base/mem.h"
#include "base/text.h"
#include "words/page.h"
#include "words/phrase.h"

#include <string.h>

enum {
    /* As a shell reports death by a signal. */
    SIGNAL_CODE_BASE = 128
};

void search_add_outcome(Search *search, ExploreOutcome *outcome) {
    ExploreReport *report = &search->report;
    report->outcomes = mem_reserve(report->outcomes, &search->outcome_capacity,
                                   report->outcome_count + 1, sizeof *outcome);
    report->outcomes[report->outcome_count++] = *outcome;
    *outcome = (ExploreOutcome){0};
}

bool search_is_found(Search *search, Family *family, ExploreOutcome *outcome) {
    const ExploreOptions *settings = &search->settings;
    if (!settings->judge || !settings->judge(settings->judge_context, family))
        return false;
    search_add_outcome(search, outcome);
    return true;
}

ExploreStatus search_check_run(Search *search, const Family *family, const char *schedule) {
    const Timeline *timeline = family_main(family);
    const TraceEvent *finish = family_finish(family);
    if (finish->reason == REASON_FAULT && finish->text_len) {
        text_add_safe(&search->detail, finish->text, finish->text_len);
        return EXPLORE_FAILED;
    }
    if (finish->limit || finish->reason) {
        Phrases words = {0};
        const char *text = search->options.path
                               ? _("under schedule {schedule} the script {ended}")
                               : _("under schedule {schedule} the command {ended}");
        lang_add(&search->detail, finish->limit ? text : "{ended}", {"schedule", schedule},
                 {"ended", phrase_ended(&words, finish)});
        phrase_done(&words);
        return finish->limit ? EXPLORE_AT_LIMIT : EXPLORE_FAILED;
    }
    for (uint32_t i = 0; search->options.path && i < timeline_console_count(timeline); i++) {
        TraceEvent event = timeline_event(timeline, timeline_console_event(timeline, i));
        /* Node's module loader runs tasks of its own before it parses the script. */
        bool unstarted = timeline_run_count(timeline) == 0 || search->report.host == HOST_NODE;
        if ((event.reason == REASON_SYNTAX && unstarted) || event.reason == REASON_UNSUPPORTED) {
            size_t len = event.text_len;
            text_add_safe_lines(&search->detail, event.text,
                                len && event.text[len - 1] == '\n' ? len - 1 : len);
            return EXPLORE_FAILED;
        }
    }
    return EXPLORE_RUNNING;
}

/* A run that strays from its schedule ends by saying so, which is not the script's output. */
static bool is_own_remark(const TraceEvent *event) {
    static const char opening[] = "loopscope: the schedule ";
    return event->stream != STREAM_STDOUT && event->text_len >= strlen(opening) &&
           memcmp(event->text, opening, strlen(opening)) == 0;
}

static bool has_task_of(const Timeline *timeline, TraceKind kind) {
    for (TraceTask task = 0; task < timeline_task_count(timeline); task++) {
        if (timeline_task(timeline, task)->kind == kind)
            return true;
    }
    return false;
}

/* A stale response often prints nothing, and shows only in what the page is left with. */
static void add_last_paint(Buf *out, const Timeline *timeline) {
    TraceEvent paint = timeline_last_paint(timeline, TIMELINE_NEVER);
    json_t *rows = page_read_rows(&paint);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        PageRow row = page_row(rows, i);
        if (!*row.text)
            continue;
        Buf look = {0};
        page_add_look(&look, row);
        prose_add_line(out, _("(on the page) {element}: {text}"), {"element", row.label},
                       {"text", buf_text(&look)});
        buf_done(&look);
    }
    json_decref(rows);
}

ExploreOutcome search_read_outcome(const Search *search, Family *family) {
    const TraceEvent *finish = family_finish(family);
    ExploreOutcome outcome = {
        .code = finish->signal ? SIGNAL_CODE_BASE + finish->signal : finish->code,
        .run = search->report.runs,
    };
    MemberId id = family_is_known(family) ? MEMBER_TERMINAL : family_main_id(family);
    const Timeline *timeline = family_open(family, id);
    if (!timeline)
        return outcome;
    for (uint32_t i = 0; i < timeline_console_count(timeline); i++) {
        TraceEvent event = timeline_event(timeline, timeline_console_event(timeline, i));
        if (is_own_remark(&event))
            continue;
        buf_add(&outcome.console, event.text, event.text_len);
        if (event.stream == STREAM_STDOUT)
            buf_add(&outcome.output, event.text, event.text_len);
    }
    if (has_task_of(timeline, KIND_REPLY))
        add_last_paint(&outcome.console, timeline);
    family_close(family, id);
    return outcome;
}

void search_outcome_done(ExploreOutcome *outcome) {
    buf_done(&outcome->output);
    buf_done(&outcome->console);
    buf_done(&outcome->schedule);
    buf_done(&outcome->because);
    buf_done(&outcome->failed);
    answer_done(&outcome->account);
}

bool search_has_sockets(const Timeline *timeline) {
    return has_task_of(timeline, KIND_NET);
}
