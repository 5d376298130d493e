#include "ui/app/preview.h"

#include "ui/lesson/lesson.h"

enum {
    /* Longer than a key takes to repeat, so that running down the list starts nothing. */
    START_MS = 100,
    REST_MS = 2000,
    /* Then a forgotten window uses no more of the processor. */
    MAX_ROUNDS = 5,
};

static const PanelSet NARROW_PANELS = PANEL_BIT(PANEL_SOURCE) | PANEL_BIT(PANEL_STACK) |
                                      PANEL_BIT(PANEL_APIS) | PANEL_BIT(PANEL_MICROTASKS) |
                                      PANEL_BIT(PANEL_MACROTASKS) | PANEL_BIT(PANEL_CONSOLE);

static void configure(void *self, Session *session, const Canvas *canvas, ViewSettings *settings) {
    (void)self;
    PanelSet asked = lesson_panels(session_notes(session));
    bool is_narrow = canvas->columns < LAYOUT_MIN_COLUMNS;
    settings->layout.is_inset = settings->layout.no_hints = true;
    settings->layout.panels = asked;
    if (is_narrow && (!asked || asked & PANEL_BIT(PANEL_RING)))
        settings->layout.panels = NARROW_PANELS;
    /* A step's fact alone, without its rule. */
    settings->no_spoilers = is_narrow;
}

static void start(Preview *preview, const Home *home) {
    static const Mode mode = {.configure = configure};
    SessionConfig config = {.run = preview->config->run, .speed = preview->config->speed};
    config.run.moves_to = 0; /* nobody has asked for it to run */
    home_options(home, &config.run);
    Buf error = {0}; /* opening the program will tell it */
    preview->session = session_new(preview->loop, &config, preview->host, &error);
    buf_done(&error);
    if (preview->session)
        session_push(preview->session, &mode, preview);
}

void preview_stop(Preview *preview) {
    session_free(preview->session);
    *preview = (Preview){.loop = preview->loop, .config = preview->config, .host = preview->host};
}

/* It starts once the whole trace is there, so that the panels are in their places. */
static bool is_ready(const Preview *preview) {
    TraceEvent why;
    return preview->session && steps_complete(session_steps(preview->session)) &&
           !session_failed(preview->session, &why) &&
           !timeline_lack(session_timeline(preview->session));
}

int64_t preview_advance(Preview *preview, const Home *home, uint64_t now_ms) {
    Rect area = home_preview_area(home);
    const char *path = area.width ? home_selected_path(home) : NULL;
    if (path != preview->path) {
        preview_stop(preview);
        preview->path = path;
        preview->due_ms = path ? now_ms + START_MS : 0;
    }
    if (preview->due_ms > now_ms)
        return (int64_t)(preview->due_ms - now_ms);
    bool is_due = preview->due_ms != 0;
    preview->due_ms = 0;
    if (is_due && !preview->session)
        start(preview, home);
    if (!preview->session)
        return SESSION_IDLE;

    session_resize(preview->session, area.width, area.height);
    int64_t wait_ms = session_advance(preview->session, now_ms);
    if (!is_ready(preview))
        return wait_ms;
    if (is_due || !preview->rounds) {
        preview->rounds++;
        session_play(preview->session, true);
        return session_advance(preview->session, now_ms);
    }
    if (!session_is_at_finish(preview->session) || preview->rounds == MAX_ROUNDS)
        return wait_ms;
    preview->due_ms = now_ms + REST_MS;
    return REST_MS;
}

void preview_draw(Preview *preview, const Home *home, Canvas *canvas) {
    Rect area = home_preview_area(home);
    if (!area.width || preview->path != home_selected_path(home) || !is_ready(preview))
        return;
    session_resize(preview->session, area.width, area.height);
    canvas_paste(canvas, area.x, area.y, session_draw(preview->session));
}
