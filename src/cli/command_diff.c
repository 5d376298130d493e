#include "cli/cli.h"

#include "base/text.h"
#include "report/diff_runs.h"

#include <stdio.h>
#include <string.h>

static const char *const no_clicks[] = {NULL};

/* The two runs to make. With --against, the first is always on the built-in loop. */
static void choose_runs(const CliArgs *args, RunOptions runs[2]) {
    runs[0] = runs[1] = args->run;
    runs[0].pass_input = runs[1].pass_input = false; /* only one of them could have it */
    if (args->against == HOST_NONE) {
        runs[1].source = NULL;
        runs[1].source_len = 0;
        return;
    }
    runs[0].host = HOST_BUILTIN;
    runs[0].clicks = no_clicks;
    runs[1].host = args->against;
    runs[1].schedule = NULL;
    if (args->against == HOST_NODE) {
        runs[1].clock = TRACE_CLOCK_REAL;
    }
}

static void add_title(Buf *out, const CliArgs *args, const RunOptions runs[2],
                      const Timeline *timeline, int side) {
    const RunOptions *run = &runs[side];
    const TraceEvent *begin = timeline_begin(timeline);
    if (args->against == HOST_NONE) {
        Buf path = {0};
        text_add_safe(&path, run->path, strlen(run->path));
        lang_add(out, strcmp(runs[0].path, runs[1].path) == 0 ? _("{name} (run {nth})") : "{name}",
                 {"name", buf_text(&path)}, {"nth", NUMBER(side + 1)});
        buf_done(&path);
    } else if (run->host == HOST_NODE) {
        buf_puts(out, "Node");
        if (begin != NULL && begin->text_len > 0) {
            buf_putc(out, ' ');
            text_add_safe(out, begin->text, begin->text_len);
        }
    } else {
        buf_puts(out, run->host == HOST_BROWSER ? _("the browser model") : _("the built-in loop"));
    }
}

static bool has_several(const CliRun *run) {
    return family_count(run->family) > MEMBER_ROOT + 1;
}

/* Ids depend on timing, so one that --only gives is the first run's, and stands for its partner. */
static bool is_chosen_by_id(const CliArgs *args, const CliRun *first) {
    const OutlineRow *row = first->narrowed ? outline_find(first->outline, first->scope) : NULL;
    return row != NULL && strcmp(row->id, args->only) == 0;
}

static Diff compare_timelines(const CliRun loaded[2], const char *const titles[2]) {
    cli_remark_on_others(&loaded[0]);
    if (has_several(&loaded[1])) {
        cli_remark_on_others(&loaded[1]);
    }
    return diff_compare((DiffSide){.timeline = loaded[0].timeline, .title = titles[0]},
                        (DiffSide){.timeline = loaded[1].timeline, .title = titles[1]});
}

/* Returns false, with the reason printed, if the part to compare is in only one run. */
static bool compare_parts(const CliRun loaded[2], const char *const titles[2], Diff *diff) {
    DiffRoll rolls[2];
    diff_pairs_init(rolls, loaded[0].outline, loaded[1].outline);
    const DiffEntry *left = diff_pairs_find(&rolls[0], loaded[0].scope);
    const DiffEntry *right =
        loaded[1].narrowed ? diff_pairs_find(&rolls[1], loaded[1].scope) : left->partner;
    bool found = !loaded[0].narrowed || right != NULL;
    if (!loaded[0].narrowed) {
        *diff = diff_runs(rolls, titles);
    } else if (found) {
        cli_remark_on_gaps(&loaded[0]);
        *diff = diff_entries(rolls, left, right, titles);
    } else {
        cli_fail("%s of %s has no partner in %s; give --only a name instead", left->row->id,
                 titles[0], titles[1]);
    }
    diff_pairs_done(rolls);
    return found;
}

static bool needs_pairing(const CliRun loaded[2]) {
    bool known = family_is_known(loaded[0].family) && family_is_known(loaded[1].family);
    bool several = has_several(&loaded[0]) || has_several(&loaded[1]);
    bool whole = !family_dropped_us(loaded[0].family) && !family_dropped_us(loaded[1].family);
    return whole && (loaded[0].scope.part || loaded[1].scope.part ||
                     (known && several && loaded[0].scope.member != MEMBER_TERMINAL));
}

/* Returns the exit code, which is `status` if they do not differ. */
static int print_diff(const CliArgs *args, const RunOptions runs[2], const CliRun loaded[2],
                      int status) {
    Buf texts[2] = {0};
    for (int side = 0; side < 2; side++) {
        add_title(&texts[side], args, runs, loaded[side].timeline, side);
    }
    const char *const titles[] = {buf_text(&texts[0]), buf_text(&texts[1])};
    Diff diff = {0};
    if (!needs_pairing(loaded)) {
        diff = compare_timelines(loaded, titles);
    } else if (!compare_parts(loaded, titles, &diff)) {
        status = CLI_USAGE;
    }
    Buf text = {0};
    if (status != CLI_USAGE) {
        (args->json ? diff_add_json : diff_add_text)(&text, &diff);
    }
    fputs(buf_text(&text), stdout);
    status = diff.differs ? CLI_FINDING : status;
    diff_done(&diff);
    buf_done(&text);
    buf_done(&texts[0]);
    buf_done(&texts[1]);
    return status;
}

static int compare(const CliArgs *args, const RunOptions runs[2]) {
    CliRun loaded[2];
    int status = cli_load(&loaded[0], &runs[0], args->only);
    if (status == CLI_USAGE) {
        return status;
    }
    int second_status =
        cli_load(&loaded[1], &runs[1], is_chosen_by_id(args, &loaded[0]) ? NULL : args->only);
    status = second_status != CLI_DONE ? second_status : status;
    if (second_status != CLI_USAGE) {
        status = cli_all_clear(&loaded[0], cli_all_clear(&loaded[1], status));
        status = print_diff(args, runs, loaded, status);
        cli_unload(&loaded[1]);
    }
    cli_unload(&loaded[0]);
    return status;
}

int command_diff(const CliArgs *args) {
    if ((args->against != HOST_NONE) == (args->operand_count == 1) || args->run.path == NULL) {
        return cli_fail("diff takes two files, or one with --against node or --against browser");
    }
    RunOptions runs[2];
    choose_runs(args, runs);
    Buf entry = {0};
    int status = args->against ? CLI_DONE : cli_choose_entry(&runs[1], args->operands[0], &entry);
    if (status == CLI_DONE) {
        status = compare(args, runs);
    }
    buf_done(&entry);
    return status;
}
