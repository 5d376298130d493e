/* The outline's screen, as a mode over the steps: when it opens, and what keys do there. */
#include "ui/session/internal.h"

#include "ui/overview/picture.h"
#include "words/label.h"

#include <string.h>

enum {
    /* An update goes through every row, some ten thousand a millisecond. This spaces them so that a
     * long outline still leaves most of the time for reading the program's events. */
    ROWS_PER_MS_OF_PAUSE = 250,
    /* A few milliseconds' reading. */
    EVENTS_PER_SLICE = 32768,
    WHEEL_LINES = 3,
    AWAITED_COLS = 24,
};

static void fill(OutlineScreen *screen) {
    overview_fill(&screen->overview, screen->rows, buf_text(&screen->filter.text));
}

static void update(Session *session, size_t max_events) {
    OutlineScreen *screen = &session->outline;
    if (screen->rows && !screen->stale && !screen->is_behind)
        return;
    size_t count = screen->rows ? outline_count(screen->rows) : 0;
    screen->rows = screen->rows ? screen->rows : outline_new_empty(session->family);
    if (!session->is_recording || family_finish(session->family))
        outline_split_requests(screen->rows);
    screen->is_behind = !outline_advance(screen->rows, max_events);
    if (screen->stale || !screen->is_behind || count != outline_count(screen->rows))
        fill(screen);
    screen->stale = false;
    screen->updated_ms = session->now_ms;
}

const Outline *session_outline(Session *session) {
    update(session, EVENTS_PER_SLICE);
    return session->outline.rows;
}

const Outline *session_whole_outline(Session *session) {
    update(session, SIZE_MAX);
    return session->outline.rows;
}

void session_drop_outline(Session *session) {
    OutlineScreen *screen = &session->outline;
    overview_done(&screen->overview);
    outline_free(screen->rows);
    screen->rows = NULL;
}

bool session_has_parts(const Session *session) {
    return family_count(session->family) > MEMBER_ROOT + 1 ||
           timeline_part_count(family_main(session->family)) > 0;
}

static void configure(void *self, Session *session, const Canvas *canvas, ViewSettings *settings) {
    const OutlineScreen *screen = self;
    settings->layout.caption_rows = PICTURE_CAPTION_ROWS;
    unsigned contexts = HINTS_OUTLINE | session_hint_contexts(session);
    if (screen->filter.text.len)
        contexts |= HINTS_FILTERED;
    if (!session->is_recording)
        contexts |= family_finish(session->family) ? HINTS_RUN_OVER : HINTS_WAITING;
    buf_truncate(&session->hints, 0);
    keys_add_hints(&session->hints, contexts, canvas->columns - 2);
    settings->hints = buf_text(&session->hints);
}

static void add_awaited(Buf *out, const Awaited *awaited) {
    const char *name = awaited->only ? awaited->only : awaited->likeness.name;
    Buf cut = {0};
    label_add_part_name(&cut, (TimelineText){name, strlen(name)}, AWAITED_COLS);
    lang_add(out, _("● waiting for “{name}”"), {"name", buf_text(&cut)});
    buf_done(&cut);
}

static void add_status(Buf *out, const Session *session) {
    const TraceEvent *finish = family_finish(session->family);
    if (finish && session->outline.is_behind)
        buf_puts(out, _("adding up…"));
    else if (finish)
        buf_puts(out, trace_finish_is_cut(finish) ? _("■ cut off") : _("■ finished"));
    else if (session->present)
        buf_puts(out, _("‖ in the past: End for now"));
    else if (session->is_recording)
        lang_add(out, _("reading {percent}%"),
                 {"percent", NUMBER(run_progress(session->run) * 100)});
    else if (session_is_awaiting(session))
        add_awaited(out, &session->awaited);
    else
        buf_puts(out, _("● running"));
}

static void draw(void *self, Session *session, Canvas *canvas, const Layout *layout) {
    OutlineScreen *screen = self;
    if (!screen->rows)
        session_outline(session);
    Buf status = {0};
    add_status(&status, session);
    overview_scroll(&screen->overview, picture_list_area(layout).height);
    picture_draw(canvas, layout, &screen->overview,
                 (PictureLabels){status.data, buf_text(&screen->filter.text)});
    if (screen->typing)
        prompt_draw(&screen->filter, canvas, rect_inset(layout->hints, 1, 0), _("Show only:"));
    buf_done(&status);
}

void session_enter_from_outline(Session *session, Scope scope) {
    if (session_enter(session, scope) && session->step == 0 && !session->following)
        session->playing = session->config.play;
}

static void go_in(OutlineScreen *screen, Session *session) {
    const OutlineRow *row = overview_selection(&screen->overview);
    if (!row)
        return;
    screen->overview.moved = true;
    if (!session_defer(session, row->scope, TIMELINE_NEVER))
        session_enter_from_outline(session, row->scope);
}

static void click(OutlineScreen *screen, Session *session, Key key, Rect list) {
    Overview *overview = &screen->overview;
    int64_t line = overview->top + key.y - list.y;
    if (!rect_contains(list, key.x, key.y) || line >= (int64_t)overview->count)
        return;
    int64_t before = overview->selected;
    overview_select(overview, line, overview->lines[line].kind != LINE_REMARK);
    if (overview->selected == before)
        go_in(screen, session);
}

/* Moves the view together with the selection. */
static void scroll(Overview *overview, int by) {
    overview->top += by;
    overview_select(overview, overview->selected + by, by > 0);
}

/* Returns whether it was a key that moves the selection. */
static bool move(OutlineScreen *screen, Session *session, Key key) {
    Overview *overview = &screen->overview;
    Action action = keys_action(key);
    Rect list = picture_list_area(&session->map->layout);
    if (action == ACTION_DOWN || action == ACTION_UP)
        overview_select(overview, overview->selected + (action == ACTION_DOWN ? 1 : -1),
                        action == ACTION_DOWN);
    else if (action == ACTION_PAGE_DOWN || action == ACTION_PAGE_UP)
        scroll(overview, action == ACTION_PAGE_DOWN ? list.height - 1 : 1 - list.height);
    else if (key.code == KEYCODE_WHEEL_DOWN || key.code == KEYCODE_WHEEL_UP)
        scroll(overview, key.code == KEYCODE_WHEEL_DOWN ? WHEEL_LINES : -WHEEL_LINES);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        overview_select(overview, action == ACTION_FIRST ? 0 : INT64_MAX, true);
    else if (key.code == KEYCODE_CLICK)
        click(screen, session, key, list);
    else
        return false;
    return true;
}

static void clear_filter(OutlineScreen *screen) {
    screen->overview.moved = screen->overview.count > 0;
    prompt_set(&screen->filter, "");
    fill(screen);
}

/* The list follows each letter, and the arrows go on selecting. */
static void type(OutlineScreen *screen, Session *session, Key key) {
    bool is_editing = key_is_printable(key) || key.code == KEYCODE_HOME || key.code == KEYCODE_END;
    if (!is_editing && move(screen, session, key))
        return;
    PromptResult result = prompt_key(&screen->filter, key);
    screen->typing = result == PROMPT_EDITING;
    if (result == PROMPT_CANCELLED)
        clear_filter(screen);
    else if (result == PROMPT_EDITING)
        fill(screen);
}

static void leave(OutlineScreen *screen, Session *session, Action action) {
    if (action == ACTION_LEAVE && screen->filter.text.len)
        clear_filter(screen);
    else if (!screen->is_home || (action == ACTION_OUTLINE && session->narrowed))
        session_hide_outline(session);
}

static bool is_about_the_run(Action action) {
    return action == ACTION_TERMINAL || action == ACTION_FINDINGS || action == ACTION_RESTART ||
           action == ACTION_SAVE || action == ACTION_STOP || action == ACTION_HELP ||
           action == ACTION_QUIT || action == ACTION_EXPLORE;
}

static bool take_key(void *self, Session *session, Key key) {
    OutlineScreen *screen = self;
    Action action = keys_action(key);
    session_draw(session); /* for the rows as they are now */
    if (session->map->layout.too_small)
        return false;
    if (screen->typing)
        type(screen, session, key);
    else if (is_about_the_run(action))
        return false;
    else if (action == ACTION_TO_RUN || action == ACTION_FORWARD)
        go_in(screen, session);
    else if (action == ACTION_LAST && session->present)
        screen->overview.moved = false;
    else if (action == ACTION_SEARCH)
        screen->typing = true;
    else if (action == ACTION_LEAVE || action == ACTION_OUTLINE)
        leave(screen, session, action);
    else if (!move(screen, session, key) && action)
        session_tell(session, _("That key is for steps: Enter goes in to them."));
    return true;
}

void session_show_outline(Session *session) {
    static const Mode mode = {.configure = configure, .draw = draw, .key = take_key};
    OutlineScreen *screen = &session->outline;
    screen->undecided = false;
    if (screen->shown)
        return;
    screen->shown = true;
    session_go(session, session->step);
    session_outline(session);
    screen->overview.moved |= session->present != NULL; /* or it would leave the past */
    session_push(session, &mode, screen);
}

void session_hide_outline(Session *session) {
    session->outline.shown = session->outline.typing = false;
    session_remove(session, &session->outline);
}

/* With no script there is no one process that the user has asked to see. */
static bool should_open(const Session *session) {
    return session_is_awaiting(session) ||
           (session->outline.undecided &&
            (!session->config.run.path || session_has_parts(session)));
}

int64_t session_tend_outline(Session *session) {
    OutlineScreen *screen = &session->outline;
    if (!screen->shown && should_open(session)) {
        screen->is_home = true;
        session_show_outline(session);
    }
    if (!screen->shown)
        return SESSION_IDLE;
    if (screen->rows && screen->stale && !screen->is_behind && !family_finish(session->family)) {
        uint64_t due_ms = screen->updated_ms + outline_count(screen->rows) / ROWS_PER_MS_OF_PAUSE;
        if (due_ms > session->now_ms)
            return (int64_t)(due_ms - session->now_ms);
    }
    session_outline(session);
    if (screen->is_behind)
        return 0;
    session_check_awaited(session);
    return SESSION_IDLE;
}
