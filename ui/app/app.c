#include "ui/app/app.h"

#include "base/mem.h"
#include "ui/app/editor_command.h"
#include "ui/app/preview.h"
#include "ui/home/home.h"
#include "ui/teach/teach.h"
#include "ui/term/terminal.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* The shell's own status for a command that could not be run. */
    EDITOR_NOT_RUN = 127
};

typedef struct {
    const AppConfig *config;
    Buf *error;
    AppResult result;
    bool ending;

    uv_loop_t loop;
    Terminal *terminal;
    uv_timer_t timer; /* the only one: it is stopped whenever nothing is going on */
    uint64_t drawn_ms;
    uv_process_t editor;
    bool editing;
    int64_t editor_status;

    Home *home; /* NULL if a script was named */
    Canvas home_canvas;
    Preview preview;
    Session *session; /* NULL while at home */
} App;

static void end(App *app) {
    app->ending = true;
    uv_stop(&app->loop);
}

/* A run that broke off, say for want of Node, has not shown all of its lesson. */
static void note_progress(App *app) {
    const Timeline *timeline = session_timeline(app->session);
    TraceEvent why;
    if (app->home && session_is_at_finish(app->session) && !timeline_lack(timeline) &&
        !session_failed(app->session, &why))
        home_mark_finished(app->home);
}

static void leave_session(App *app) {
    if (!app->home) {
        end(app);
        return;
    }
    home_return(app->home, session_edited_source(app->session), session_is_at_finish(app->session));
    session_free(app->session);
    app->session = NULL;
}

/* A pasted snippet is mended at home. A file stays on show, where it can be edited. */
static void check_failure(App *app) {
    TraceEvent why;
    /* A live run stays on show, since it may have been long in coming. */
    if (session_refusal(app->session) && run_options_is_recording(&app->config->session.run))
        end(app);
    app->result.unusable = !app->home && session_failed(app->session, &why);
    if (app->result.unusable && why.reason == REASON_FAULT) {
        buf_add(app->error, why.text, why.text_len);
        end(app);
    } else if (app->home && session_failed(app->session, &why)) {
        char *text = mem_dup(why.text, why.text_len);
        leave_session(app);
        home_report(app->home, text, why.site.line, why.site.column);
        free(text);
    }
}

static void draw(App *app) {
    int columns = 0;
    int rows = 0;
    terminal_size(app->terminal, &columns, &rows);
    if (app->session) {
        session_resize(app->session, columns, rows);
        terminal_show(app->terminal, session_draw(app->session));
    } else {
        canvas_reset(&app->home_canvas, columns, rows);
        home_draw(app->home, &app->home_canvas);
        preview_draw(&app->preview, app->home, &app->home_canvas);
        terminal_show(app->terminal, &app->home_canvas);
    }
    app->drawn_ms = uv_now(&app->loop);
}

static void on_timer(uv_timer_t *timer);

/* Work that comes in slices is drawn only once a frame. Anything else is drawn at once. */
static void advance(App *app, bool must_draw) {
    uv_timer_stop(&app->timer);
    if (app->ending)
        return;
    uv_update_time(&app->loop);
    uint64_t now_ms = uv_now(&app->loop);
    int64_t wait_ms = app->session ? session_advance(app->session, now_ms) : SESSION_IDLE;
    if (app->session)
        check_failure(app);
    if (app->session)
        note_progress(app);
    if (!app->session && !app->ending) {
        /* Drawing tells where the preview goes. */
        if (must_draw)
            draw(app);
        wait_ms = preview_advance(&app->preview, app->home, now_ms);
    }
    if (must_draw || wait_ms != 0 || now_ms - app->drawn_ms >= SESSION_FRAME_MS)
        draw(app);
    /* Even a slice waits a moment: older libuv would run a timer of 0 again without polling. */
    if (wait_ms != SESSION_IDLE)
        uv_timer_start(&app->timer, on_timer,
                       wait_ms ? (uint64_t)MAX(wait_ms, SESSION_FRAME_MS) : 1, 0);
}

static void on_timer(uv_timer_t *timer) {
    advance(timer->data, false);
}

static void on_redraw(void *context) {
    advance(context, true);
}

static void on_wake(void *context) {
    App *app = context;
    bool due_soon = uv_is_active((uv_handle_t *)&app->timer) &&
                    uv_timer_get_due_in(&app->timer) <= SESSION_FRAME_MS;
    uint64_t since_ms = uv_now(&app->loop) - app->drawn_ms;
    if (!due_soon && !app->ending)
        uv_timer_start(&app->timer, on_timer, SESSION_FRAME_MS - MIN(since_ms, SESSION_FRAME_MS),
                       0);
}

static void on_editor_closed(uv_handle_t *handle) {
    App *app = handle->data;
    app->editing = false;
    if (app->ending)
        return;
    session_edited(app->session, app->editor_status);
    terminal_reclaim(app->terminal);
}

static void on_editor_exit(uv_process_t *editor, int64_t status, int signal) {
    App *app = editor->data;
    app->editor_status = signal ? EDITOR_NOT_RUN + 1 + signal : status;
    uv_close((uv_handle_t *)editor, on_editor_closed);
}

/* The shell splits $EDITOR, which may hold options. The path is only ever an argument. */
static void on_edit(void *context, const char *path, uint32_t line) {
    App *app = context;
    Buf file = {0};
    buf_printf(&file, "%s%s", *path == '/' ? "" : "./", path);
    Buf command = {0};
    editor_command_add(&command, editor_command_preferred(), line);
    char *args[] = {"/bin/sh", "-c", command.data, file.data, NULL};
    int keyboard = terminal_lend(app->terminal);
    uv_stdio_container_t stdio[] = {{UV_INHERIT_FD, .data.fd = keyboard},
                                    {UV_INHERIT_FD, .data.fd = STDOUT_FILENO},
                                    {UV_INHERIT_FD, .data.fd = STDOUT_FILENO}};
    uv_process_options_t options = {.exit_cb = on_editor_exit,
                                    .file = args[0],
                                    .args = args,
                                    .stdio = stdio,
                                    .stdio_count = COUNT_OF(stdio)};
    int status = uv_spawn(&app->loop, &app->editor, &options);
    app->editor.data = app;
    app->editing = true;
    if (status < 0)
        on_editor_exit(&app->editor, EDITOR_NOT_RUN, 0);
    close(keyboard);
    buf_done(&command);
    buf_done(&file);
}

static Session *start_session(App *app, const SessionConfig *config, Buf *error) {
    Session *session = session_new(&app->loop, config, (SessionHost){app, on_wake, on_edit}, error);
    bool is_handed_out =
        app->home ? !home_is_editing(app->home) : run_options_is_recording(&config->run);
    if (session)
        teach_attach(session, (app->config->predict ? TEACH_PREDICT : 0) |
                                  (is_handed_out ? TEACH_HANDED_OUT : 0));
    return session;
}

static void run_from_home(App *app) {
    SessionConfig config = app->config->session;
    config.from_home = true;
    preview_stop(&app->preview);
    home_options(app->home, &config.run);
    Buf error = {0};
    app->session = start_session(app, &config, &error);
    if (app->session)
        draw(app);
    else
        home_report(app->home, buf_text(&error), 0, 0);
    buf_done(&error);
}

static void on_key(void *context, Key key) {
    App *app = context;
    if (app->ending)
        return;
    if (app->session) {
        session_key(app->session, key);
        /* The next key should find what this one sought. */
        if (!key.pasted)
            session_advance(app->session, uv_now(&app->loop));
        note_progress(app);
        if (session_wants_to_quit(app->session))
            leave_session(app);
        return;
    }
    HomeResult result = home_key(app->home, key);
    if (result == HOME_QUIT)
        end(app);
    else if (result == HOME_RUN)
        run_from_home(app);
}

static void on_interrupted(void *context, int signal) {
    App *app = context;
    app->result.signal = signal;
    end(app);
}

static void show_until_the_end(App *app) {
    const AppConfig *config = app->config;
    TerminalHandlers handlers = {app, on_key, on_redraw, on_interrupted};
    app->terminal = terminal_open(&app->loop, config->color, config->ascii, handlers, app->error);
    if (!app->terminal) {
        app->result.unusable = app->ending = true;
        return;
    }
    advance(app, true);
    while (!app->ending)
        uv_run(&app->loop, UV_RUN_DEFAULT);
    uv_timer_stop(&app->timer);
    terminal_close(app->terminal);
    if (app->editing && !uv_is_closing((uv_handle_t *)&app->editor))
        uv_close((uv_handle_t *)&app->editor, NULL);
    if (app->session)
        session_stop_program(app->session);
}

AppResult app_run(const AppConfig *config, Buf *error) {
    App app = {.config = config, .error = error};
    int status = uv_loop_init(&app.loop);
    if (status < 0) {
        buf_printf(error, "cannot start an event loop: %s", uv_strerror(status));
        return (AppResult){.unusable = true};
    }
    uv_timer_init(&app.loop, &app.timer);
    app.timer.data = &app;
    app.preview =
        (Preview){.loop = &app.loop, .config = &config->session, .host = {&app, on_wake, on_edit}};
    const RunOptions *run = &config->session.run;
    if (!config->folder && (run->path || run->args[0]))
        app.session = start_session(&app, &config->session, error);
    else
        app.home = home_new(config->folder, error);
    if (app.session || app.home)
        show_until_the_end(&app);
    else
        app.result.unusable = true;

    if (app.session && session_refusal(app.session) && !error->len) {
        buf_puts(error, session_refusal(app.session));
        app.result.unusable = true;
    }
    session_free(app.session);
    preview_stop(&app.preview);
    if (app.home)
        home_free(app.home);
    canvas_done(&app.home_canvas);
    uv_close((uv_handle_t *)&app.timer, NULL);
    while (uv_run(&app.loop, UV_RUN_DEFAULT))
        continue;
    uv_loop_close(&app.loop);
    return app.result;
}
