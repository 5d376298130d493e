/* Editing the script, and saving a recording. */
#include "ui/session/internal.h"

#include "base/mem.h"
#include "base/scan.h"
#include "trace/recording.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char RECORDING_SUFFIX[] = ".loop";

static bool holds_other_script(const char *path, const RunOptions *options) {
    Buf text = {0};
    bool other = buf_read_file(&text, path, options->source_len) != -ENOENT &&
                 (text.len != options->source_len ||
                  memcmp(buf_text(&text), options->source, text.len) != 0);
    buf_done(&text);
    return other;
}

void session_drop_edited_copy(Session *session) {
    char *path = session->edited_copy;
    if (path && holds_other_script(path, &session->config.run)) {
        buf_puts(&session->message, " ");
        lang_add(&session->message, _("What was saved is in {path}"), {"path", path});
    } else if (path) {
        unlink(path);
    }
    free(path);
    session->edited_copy = NULL;
}

/* A script that came by -e, a pipe or a paste is edited in a temporary file. */
static int make_edited_copy(Session *session) {
    char directory[PATH_MAX];
    size_t len = sizeof directory;
    if (uv_os_tmpdir(directory, &len) < 0)
        return -1;
    Buf path = {0};
    buf_printf(&path, "%s/loopscope-XXXXXX.js", directory);
    int fd = mkostemps(path.data, strlen(".js"), O_CLOEXEC);
    if (fd < 0) {
        buf_done(&path);
        return -1;
    }
    const RunOptions *options = &session->config.run;
    FILE *file = mem_check(fdopen(fd, "w"));
    bool written = fwrite(options->source, 1, options->source_len, file) == options->source_len;
    if (fclose(file) == 0 && written)
        session->edited_copy = buf_take(&path);
    else
        unlink(path.data);
    buf_done(&path);
    return session->edited_copy ? 0 : -1;
}

void session_edit(Session *session) {
    const RunOptions *options = &session->config.run;
    TraceSite site = session_shown_site(session);
    const char *shown = timeline_string(session->timeline, site.file);
    session_go(session, session->step);
    if (session->is_recording) {
        session_tell(session, _("This is a recording, so there is no script to edit and run."));
    } else if (!options->source) {
        const char *path = access(shown, F_OK) == 0 ? shown : options->path;
        if (path)
            session->host.edit(session->host.context, path, path == shown ? site.line : 0);
        else
            session_tell(session, _("None of the program's files is on show yet."));
    } else if (make_edited_copy(session) == 0) {
        session->host.edit(session->host.context, session->edited_copy,
                           strcmp(shown, options->path) == 0 ? site.line : 0);
    } else {
        session_tell(session, _("Cannot make a file to edit: {reason}."),
                     {"reason", strerror(errno)});
    }
}

static int read_edited_copy(Session *session) {
    RunOptions *options = &session->config.run;
    Buf script = {0};
    int status = run_options_read_script(options, session->edited_copy, &script, &session->message);
    if (status == 0) {
        free(session->source);
        options->source_len = script.len;
        options->source = session->source = buf_take(&script);
    }
    buf_done(&script);
    return status;
}

/* Under --watch it is the save that runs a file again: a second run would push out the previous. */
void session_edited(Session *session, int64_t exit_status) {
    if (exit_status != 0) {
        session_tell(session,
                     _("The editor failed with status {status}. $VISUAL or $EDITOR names it."),
                     {"status", NUMBER(exit_status)});
    } else if (session->edited_copy ? read_edited_copy(session) == 0 : !session->watch) {
        session_tell(session, _("This is a new run, of the script as you left it."));
        session_restart_changed(session);
    }
    session_drop_edited_copy(session);
}

static void write_recording(Session *session, void *context) {
    (void)context;
    const char *path = buf_text(&session->save_path);
    if (family_save(session->family, path, &session->message) < 0)
        return;
    session->unsaved = session->unsaved_elsewhere = false;
    session_tell(session,
                 family_finish(session->family)
                     ? _("Saved {path}, with source and output.")
                     : _("Saved {path} as far as the program has run, with source and output."),
                 {"path", path});
}

static void save(Session *session) {
    session_work_out(session, CHORE_SAVE, write_recording, NULL);
}

static void on_overwrite(void *context, Session *session, const char *text) {
    (void)context;
    if (prompt_is_yes(text))
        save(session);
    else
        session_tell(session, _("Nothing was saved."));
}

static void on_path(void *context, Session *session, const char *text) {
    if (!*text) {
        on_overwrite(context, session, text);
        return;
    }
    Buf *path = &session->save_path;
    buf_truncate(path, 0);
    const char *home = getenv("HOME");
    if (home && strncmp(text, "~/", 2) == 0)
        buf_printf(path, "%s%s", home, text + 1);
    else
        buf_puts(path, text);
    const char *suffix = strrchr(text, '.');
    if (!suffix || strcmp(suffix, RECORDING_SUFFIX) != 0)
        buf_puts(path, RECORDING_SUFFIX);
    if (recording_check_overwrite(path->data, &session->message) < 0)
        return;
    if (access(path->data, F_OK) == 0)
        session_ask(session,
                    family_finish(session->family) &&
                            trace_finish_is_cut(family_finish(session->family))
                        ? _("That file exists. Replace it with this trace, which is cut off? (y/n)")
                        : _("That file exists. Replace it, and any notes in it? (y/n)"),
                    "", on_overwrite, NULL);
    else
        save(session);
}

void session_save(Session *session) {
    Buf *path = &session->save_path;
    const char *script = session->config.run.path;
    if (session->is_recording && !family_finish(session->family)) {
        session_tell(session,
                     _("The recording is still being read, so a copy would lack its end."));
        return;
    }
    if (!path->len && session->is_recording) {
        buf_puts(path, script);
    } else if (!path->len) {
        const char *name =
            script && strchr(scan_file_name(script), '.') ? scan_file_name(script) : "trace.";
        buf_add(path, name, (size_t)(strrchr(name, '.') - name));
        buf_puts(path, RECORDING_SUFFIX);
    }
    session_ask(session, _("Save a recording as:"), path->data, on_path, NULL);
}
