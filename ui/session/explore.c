/* Lists the outputs that timing could produce, and replays the one that is picked. */
#include "ui/session/internal.h"
#include "ui/session/sheet.h"

#include "base/mem.h"
#include "explore/explore.h"
#include "trace/holds.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINES_SHOWN = 12
};

typedef struct {
    Session *session;
    Sheet *sheet;
    Explore *explore;
    RunOptions options;
} Exploration;

static void add_lines(Sheet *sheet, const char *text, SheetLine look) {
    for (int count = 0; *text && count <= MAX_LINES_SHOWN; count++) {
        size_t len = strcspn(text, "\n");
        char *line = mem_dup(text, len);
        look.text = count < MAX_LINES_SHOWN ? line : "…";
        sheet_add(sheet, look);
        free(line);
        text += len + (text[len] == '\n');
    }
}

static void add_outcome(Sheet *sheet, const ExploreReport *report, uint32_t nth) {
    const ExploreOutcome *outcome = &report->outcomes[nth];
    Buf title = {0};
    const char *schedule = buf_text(&outcome->schedule);
    const char *heading = report->by_output ? _("Output {number}, with --schedule {schedule}")
                                            : _("Outcome {number}, with --schedule {schedule}");
    if (strcmp(schedule, "default") == 0)
        heading = report->by_output ? _("Output {number}, with the default timing")
                                    : _("Outcome {number}, with the default timing");
    lang_add(&title, heading, {"number", NUMBER(nth + 1)}, {"schedule", schedule});
    sheet_add_text(sheet, PLAIN(ROLE_TEXT), "");
    sheet_add(
        sheet,
        (SheetLine){.text = title.data, .style = BOLD(ROLE_TEXT), .chosen = true, .value = nth});
    if (!outcome->cause)
        add_lines(sheet, buf_text(&outcome->because),
                  (SheetLine){.style = PLAIN(ROLE_MUTED), .indent = 2});
    if (report->by_output)
        add_lines(sheet, buf_text(&outcome->console), (SheetLine){.indent = 4, .clipped = true});
    sheet_add_answer(sheet, &outcome->account);
    buf_done(&title);
}

static void on_progress(void *self) {
    Exploration *exploration = self;
    Sheet *sheet = exploration->sheet;
    const ExploreReport *report = explore_report(exploration->explore);
    sheet_clear(sheet);
    Buf text = {0};
    explore_add_status(&text, exploration->explore);
    sheet_add_text(sheet, BOLD(ROLE_ACCENT), buf_text(&text));
    buf_truncate(&text, 0);
    explore_add_slack(&text, exploration->explore);
    add_lines(sheet, buf_text(&text), (SheetLine){.style = PLAIN(ROLE_MUTED)});
    buf_done(&text);
    for (uint32_t i = 0; i < report->outcome_count; i++)
        add_outcome(sheet, report, i);
    exploration->session->host.wake(exploration->session->host.context);
}

static void replay(void *self, Session *session, uint32_t nth) {
    Exploration *exploration = self;
    char *schedule =
        mem_strdup(buf_text(&explore_report(exploration->explore)->outcomes[nth].schedule));
    session_remove(session, exploration->sheet);
    free(session->schedule);
    if (holds_are_meant(schedule))
        hosts_use(&session->config.run, HOST_NODE);
    session->config.run.schedule = session->schedule = schedule;
    session_tell(session, _("This is a new run, with --schedule {schedule}."),
                 {"schedule", schedule});
    session_restart(session);
}

static void release(void *self) {
    Exploration *exploration = self;
    explore_free(exploration->explore);
    free(exploration);
}

static void on_confirmed(void *context, Session *session, const char *text) {
    (void)context;
    if (*text && !prompt_is_yes(text))
        return;
    Exploration *exploration = mem_alloc(1, sizeof *exploration);
    *exploration = (Exploration){.session = session, .options = session->config.run};
    exploration->options.variables = false;
    exploration->explore =
        explore_start(session->loop, &exploration->options, session->config.search, on_progress,
                      exploration, &session->message);
    if (!exploration->explore) {
        free(exploration);
        return;
    }
    exploration->sheet =
        sheet_open(session, _("Explore"),
                   (SheetOwner){exploration, _("↑↓ select\tEnter replay that one\tEsc close"),
                                replay, .free = release});
    on_progress(exploration);
}

void session_open_explore(Session *session) {
    const char *obstacle = session->explore_obstacle;
    if (session->config.run.last_us)
        session_tell(session, _("Exploring needs whole runs, so it cannot go with --last."));
    else if (obstacle)
        lang_add_as_sentence(&session->message, obstacle);
    else if (session->config.run.host == HOST_NODE && !family_finish(session->family))
        session_tell(session,
                     _("It is still running. Exploring runs it again, so it has to end first."));
    else
        session_ask(session, _("Run it many times, side effects and all? (Y/n)"), "", on_confirmed,
                    NULL);
}
