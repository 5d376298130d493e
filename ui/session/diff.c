/* Compares the run on show with another: on another host, from another file, or the one before. */
#include "ui/session/internal.h"
#include "ui/session/sheet.h"

#include "base/mem.h"
#include "report/diff.h"
#include "run/entry.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Session *session;
    Sheet *sheet;
    char *name;
    Buf entry;      /* the file that `name` leads to */
    Family *family; /* the other run's; the session's own if `run` is NULL */
    Run *run;
} Comparison;

static void add_diff(Sheet *sheet, Diff *diff) {
    /* The words may speak of moments of the other run, where there is no jumping to. */
    for (size_t i = 0; i < diff->lead.count; i++)
        diff->lead.lines[i].event = TIMELINE_NEVER;
    for (size_t i = 0; i < diff->reason.count; i++)
        diff->reason.lines[i].event = TIMELINE_NEVER;
    sheet_add_answer(sheet, &diff->lead);
    if (diff->row_count)
        sheet_add(sheet, (SheetLine){.text = diff->sides[0].title,
                                     .beside = diff->sides[1].title,
                                     .style = BOLD(ROLE_ACCENT),
                                     .beside_style = BOLD(ROLE_ACCENT)});
    for (size_t i = 0; i < diff->row_count; i++) {
        const DiffCell *cells = diff->rows[i].cells;
        Style style = diff->rows[i].same ? PLAIN(ROLE_MUTED) : BOLD(ROLE_TEXT);
        sheet_add(sheet, (SheetLine){.text = cells[0].text ? cells[0].text : "",
                                     .beside = cells[1].text ? cells[1].text : "",
                                     .style = style,
                                     .beside_style = style,
                                     .chosen = cells[0].text && cells[0].event != TIMELINE_NEVER,
                                     .value = cells[0].event});
    }
    if (diff->row_count)
        sheet_add_text(sheet, PLAIN(ROLE_TEXT), "");
    sheet_add_answer(sheet, &diff->reason);
}

static void show_diff(Session *session, void *self) {
    const Comparison *comparison = self;
    const TraceEvent *finish = family_finish(comparison->family);
    family_detach(comparison->family);
    Sheet *sheet = sheet_open(session, _("Diff"), (SheetOwner){0});
    if (finish->reason == REASON_FAULT) {
        char *reason = mem_dup(finish->text, finish->text_len);
        sheet_add_text(sheet, PLAIN(ROLE_ERROR), reason);
        free(reason);
        return;
    }
    MemberId member = session_counterpart(session, comparison->family);
    const Timeline *other =
        member == SESSION_NO_MEMBER ? NULL : family_open(comparison->family, member);
    if (!other) {
        sheet_add_text(sheet, PLAIN(ROLE_TEXT), _("The other run has no process like this one."));
        return;
    }
    if (steps_part(session->steps))
        sheet_add_text(sheet, PLAIN(ROLE_MUTED), _("This compares the whole process."));
    Diff diff = diff_compare((DiffSide){.timeline = session->timeline, .title = _("this run")},
                             (DiffSide){.timeline = other, .title = comparison->name});
    add_diff(sheet, &diff);
    diff_done(&diff);
    family_close(comparison->family, member);
}

/* This frees the comparison, once both runs have ended. */
static void show_when_ready(void *self, Session *session) {
    Comparison *comparison = self;
    if (!family_finish(comparison->family) ||
        (!timeline_finish(session->timeline) && !session->present))
        return;
    session_work_out(session, CHORE_ANSWER, show_diff, comparison);
    session_remove(session, comparison->sheet);
}

static void on_events(void *self) {
    Comparison *comparison = self;
    comparison->session->host.wake(comparison->session->host.context);
    show_when_ready(comparison, comparison->session);
}

static void release(void *self) {
    Comparison *comparison = self;
    comparison->session->wanted_whole = false;
    if (comparison->run) {
        run_free(comparison->run);
        session_discard(comparison->session, (Rubbish){.family = comparison->family});
    }
    buf_done(&comparison->entry);
    free(comparison->name);
    free(comparison);
}

static int start_other(Comparison *comparison, Buf *error) {
    Session *session = comparison->session;
    RunOptions options = session->config.run;
    options.variables = false;
    options.schedule = NULL;
    options.moves_to = 0;
    options.host_key = 0;
    TraceHost host = HOST_COUNT - 1;
    while (host && strcmp(comparison->name, trace_host_word(host)) != 0)
        host--;
    if (host && session->is_recording) {
        buf_puts(error, _("A recording cannot be run again: compare it with a file."));
        return -1;
    }
    if (host && host != HOST_NODE && !options.path) {
        buf_puts(error, _("A whole command runs only under node."));
        return -1;
    }
    if (host && run_options_is_page(&options)) {
        buf_puts(error, _("A page runs only in the browser model."));
        return -1;
    }
    if (host) {
        options.host = host;
        options.clock = host == HOST_NODE ? TRACE_CLOCK_REAL : TRACE_CLOCK_VIRTUAL;
    } else {
        if (entry_choose(&options, comparison->name, &comparison->entry, error) < 0)
            return -1;
        options.source = NULL;
    }
    comparison->family = family_new();
    comparison->run =
        run_start(session->loop, &options, comparison->family, on_events, comparison, error);
    if (!comparison->run)
        family_free(comparison->family);
    return comparison->run ? 0 : -1;
}

static bool has_previous(const Session *session) {
    return session->previous && family_finish(session->previous);
}

static void on_name(void *context, Session *session, const char *name) {
    (void)context;
    if (!*name)
        return;
    bool wants_previous = strcmp(name, "previous") == 0;
    if (wants_previous && !has_previous(session)) {
        session_tell(session, session->previous
                                  ? _("The previous run was left before its end.")
                                  : _("This is the first run: r and e make another."));
        return;
    }
    Comparison *comparison = mem_alloc(1, sizeof *comparison);
    *comparison = (Comparison){.session = session, .name = mem_strdup(name)};
    if (wants_previous) {
        comparison->family = session->previous;
    } else if (start_other(comparison, &session->message) < 0) {
        release(comparison);
        return;
    }
    session->wanted_whole = true;
    comparison->sheet = sheet_open(
        session, _("Diff"), (SheetOwner){comparison, .grown = show_when_ready, .free = release});
    sheet_add_text(comparison->sheet, PLAIN(ROLE_MUTED), _("Waiting for both runs to end…"));
    show_when_ready(comparison, session);
}

void session_open_diff(Session *session) {
    /* Translators: previous, node, browser and builtin are typed as they are. */
    session_ask(session,
                has_previous(session)
                    ? _("Compare with (previous, node, browser, builtin or a file):")
                    : _("Compare with (node, browser, builtin or a file):"),
                "", on_name, NULL);
}
