#include "cli/keep.h"

#include "base/text.h"
#include "run/run.h"
#include "trace/recording.h"
#include "ui/export/export.h"
#include "words/label.h"
#include "words/phrase.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int keep_check_destination(const char *path) {
    if (strcmp(path, "-") == 0)
        return cli_fail("a recording is not text: give -o the name of a file");
    if (export_format_of(path) != EXPORT_NONE)
        return cli_fail("a recording is a %s file; for %s, use `loopscope export`", KEEP_EXTENSION,
                        path);
    Buf error = {0};
    int status = recording_check_overwrite(path, &error) < 0 ? cli_fail("%s", error.data)
                                                             : cli_check_writable(path);
    buf_done(&error);
    return status;
}

bool keep_holds_anything(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

static bool is_same_file(const char *path, const char *other_path) {
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* Finds an uncaught error for want of the program's code, which says more of where it ran than of
 * what it does: a module that does not load, or a built-in that the host lacks. */
static bool find_load_failure(const Timeline *timeline, TraceEvent *error) {
    for (uint32_t nth = 0; nth < timeline_console_count(timeline); nth++) {
        *error = timeline_event(timeline, timeline_console_event(timeline, nth));
        if (error->type == TRACE_ERROR && !error->caught &&
            (error->internal || error->reason == REASON_SYNTAX ||
             error->reason == REASON_UNSUPPORTED))
            return true;
    }
    return false;
}

static bool holds_unloaded_run(const char *path) {
    Family *old = family_new();
    Buf ignored = {0}; /* what cannot be read to its end is judged by its start */
    TraceEvent error;
    run_to_end(&(RunOptions){.path = path}, old, NULL, NULL, &ignored);
    bool unloaded = find_load_failure(family_main(old), &error);
    buf_done(&ignored);
    family_free(old);
    return unloaded;
}

/* Refuses to replace a recording with one that is worth less. */
static int check_replacement(const Family *family, const RunOptions *options, const char *path) {
    const Timeline *timeline = family_main(family);
    if (options->path && is_same_file(options->path, path) &&
        trace_finish_is_cut(family_finish(family)))
        return cli_fail("%s is kept as it was, since it could not be read to its end", path);
    TraceEvent error;
    if (!find_load_failure(timeline, &error) || holds_unloaded_run(path))
        return CLI_DONE;
    if (error.reason != REASON_UNSUPPORTED) {
        TimelineText message = phrase_error_message(&error);
        cli_remark("%.*s", (int)message.len, message.text);
    }
    return cli_fail("%s is kept as it was, since this run could not load all that it needs; to "
                    "record that, give -o another name",
                    path);
}

/* Recording again over a walkthrough keeps the notes that were written in it, unless it brings
 * others. */
static void carry_over_notes(Timeline *timeline, const char *path) {
    Buf error = {0};
    char *old = cli_read_notes(path, &error);
    TimelineText brought = timeline_notes(timeline);
    if (!old) {
        cli_say(_("{reason}; any notes in it are not carried over"), {"reason", buf_text(&error)});
    } else if (*old && brought.len == 0) {
        cli_say(_("keeping the notes that {file} has"), {"file", path});
        TraceEvent notes = {.type = TRACE_NOTES, .text = old, .text_len = strlen(old)};
        timeline_append(timeline, &notes, &error);
    } else if (*old && strcmp(old, brought.text) != 0) {
        cli_say(_("the notes that were brought along replace those that {file} has"),
                {"file", path});
    }
    free(old);
    buf_done(&error);
}

int keep_save(Family *family, const RunOptions *options, const char *path) {
    if (keep_holds_anything(path)) {
        if (check_replacement(family, options, path) != CLI_DONE)
            return CLI_USAGE;
        carry_over_notes(family_main(family), path);
    }
    Buf text = {0};
    int status = CLI_DONE;
    if (family_save(family, path, &text) < 0) {
        status = cli_fail("%s", text.data);
    } else if (cli_is_mishap(family_finish(family))) {
        cli_say(_("saved {file}, with all that came before"), {"file", path});
    } else {
        label_add_finish(&text, family_finish(family));
        cli_say(_("saved {file} (the program {ended})"), {"file", path}, {"ended", text.data});
    }
    buf_done(&text);
    return status;
}

void keep_add_pass_path(Buf *out, const char *path) {
    size_t stem_len = strlen(path);
    if (stem_len >= strlen(KEEP_EXTENSION) &&
        strcmp(path + stem_len - strlen(KEEP_EXTENSION), KEEP_EXTENSION) == 0)
        stem_len -= strlen(KEEP_EXTENSION);
    buf_printf(out, "%.*s.pass%s", (int)stem_len, path, KEEP_EXTENSION);
}

void keep_add_diff_command(Buf *out, const char *pass_path, const char *path) {
    buf_printf(out, "%s\n  %s diff ", _("To see where a passing and a failing run part:"),
               cli_program());
    text_add_shell_word(out, pass_path);
    buf_putc(out, ' ');
    text_add_shell_word(out, path);
}
