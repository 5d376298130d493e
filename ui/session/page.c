/* Clicking and typing. A trace never changes, so each input runs the page again with a longer list
 * of them. Until the input's time the new trace is the old one, and has the same steps. */
#include "ui/session/internal.h"

#include "base/mem.h"
#include "words/page.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    US_PER_MS = 1000,
    /* An input to a page that has gone quiet comes as long after as one of --click does. */
    AFTER_END_US = 100 * US_PER_MS,
    /* The panels may move with the new run, and the button from under the mouse. */
    DOUBLE_CLICK_MS = 500,
    /* A new run that catches up within this long is not seen to start over. */
    KEPT_PICTURE_MS = 500,
    /* The loop has that many steps at most between a task and the input that wakes it. */
    QUIET_STEPS = 6,
};

static bool can_use(Session *session) {
    const TraceEvent *begin = timeline_begin(session->timeline);
    if (!begin || begin->host != HOST_BROWSER)
        session_tell(session, _("There is no page here. Open an .html file, or use --browser."));
    else if (session->is_recording)
        session_tell(session,
                     _("A recording keeps its clicks, but a new one has to run the page."));
    else
        return true;
    return false;
}

void session_enter_page(Session *session) {
    if (!can_use(session))
        return;
    session_go(session, session->step);
    if (session->settings.focus == PANEL_PAGE) {
        session_focus(session, PANEL_NONE);
        return;
    }
    session_draw(session);
    if (!session->map->layout.panels[PANEL_PAGE].width)
        session->settings.layout.guest = PANEL_PAGE;
    session_focus(session, PANEL_PAGE);
}

static void append(Inputs *inputs, char *input) {
    inputs->list = (char **)mem_resize((void *)inputs->list, inputs->count + 2, sizeof(char *));
    inputs->list[inputs->count++] = input;
    inputs->list[inputs->count] = NULL;
}

static bool is_quiet(const Steps *steps, uint32_t number) {
    unsigned type = steps_get(steps, number).type;
    return type == TRACE_PHASE || type == TRACE_CLOCK || type == TRACE_DRAIN ||
           type == TRACE_PAINT || type == TRACE_FINISH;
}

/* Just after the step on show; or a while after the end, if nothing runs from here on. */
static void choose_moment(Session *session) {
    const Steps *steps = session->steps;
    Inputs *inputs = &session->inputs;
    uint32_t next = session->step + 1;
    while (next <= steps_last(steps) && is_quiet(steps, next))
        next++;
    bool is_over = next > steps_last(steps) && steps_complete(steps);
    inputs->time_us =
        steps_time_us(steps, steps_get(steps, session->step)) + (is_over ? AFTER_END_US : 1);
    inputs->step = session->step;
    while (is_over && inputs->step && is_quiet(steps, inputs->step))
        inputs->step--;
}

/* `text` is NULL for a click. */
static void add_input(Session *session, const char *text) {
    Inputs *inputs = &session->inputs;
    choose_moment(session);
    if (!inputs->list)
        for (const char *const *given = session->config.run.clicks; *given; given++)
            append(inputs, mem_strdup(*given));
    Buf input = {0};
    buf_printf(&input, "%s%s%s@%" PRId64 ".%03" PRId64, buf_text(&inputs->selector),
               text ? "=" : "", text ? text : "", inputs->time_us / US_PER_MS,
               inputs->time_us % US_PER_MS);
    append(inputs, buf_take(&input));
    session->config.run.clicks = (const char *const *)inputs->list;
    session_restart(session);
    session_seek_step(session, inputs->step);
    inputs->is_resuming = true;
    inputs->used_ms = session->now_ms;
}

static void on_typed(void *context, Session *session, const char *text) {
    (void)context;
    if (*text)
        add_input(session, text);
}

void session_use_page(Session *session, int64_t row) {
    Inputs *inputs = &session->inputs;
    if (!can_use(session))
        return;
    TraceEvent paint =
        timeline_last_paint(session->timeline, session_state(session, session->step)->asides);
    json_t *rows = page_read_rows(&paint);
    PageRow used = page_row(rows, (size_t)row);
    if (*used.selector) {
        buf_truncate(&inputs->selector, 0);
        buf_puts(&inputs->selector, used.selector);
        session->settings.used_selector = inputs->selector.data;
        if (used.role != PAGE_FIELD)
            add_input(session, NULL);
        else
            session_ask(session, _("Type (\\n is Enter, \\b deletes):"), "", on_typed, NULL);
    } else {
        session_tell(session, _("Nothing is painted there yet. End goes to the last step."));
    }
    json_decref(rows);
}

bool session_click_page(Session *session, PanelId panel, Key key) {
    Inputs *inputs = &session->inputs;
    if (inputs->click.code && key.x == inputs->click.x && key.y == inputs->click.y &&
        session->now_ms - inputs->used_ms < DOUBLE_CLICK_MS) {
        add_input(session, NULL);
        return true;
    }
    for (size_t i = 0; panel == PANEL_PAGE && i < session->map->item_count; i++) {
        ViewItem item = session->map->items[i];
        if (!rect_contains(item.area, key.x, key.y))
            continue;
        size_t count = inputs->count;
        session_use_page(session, item.index);
        inputs->click = inputs->count > count ? key : (Key){0};
        return true;
    }
    return false;
}

bool session_hold_key(Session *session, Key key) {
    Inputs *inputs = &session->inputs;
    Action action = keys_action(key);
    if (action == ACTION_QUIT || action == ACTION_LEAVE || action == ACTION_STOP)
        inputs->is_resuming = false;
    if (inputs->is_resuming)
        buf_add(&inputs->held_keys, &key, sizeof key);
    else
        buf_truncate(&inputs->held_keys, 0);
    return inputs->is_resuming;
}

bool session_keeps_picture(const Session *session) {
    const Inputs *inputs = &session->inputs;
    return inputs->is_resuming && session->now_ms - inputs->used_ms < KEPT_PICTURE_MS;
}

void session_resume_page(Session *session) {
    Inputs *inputs = &session->inputs;
    const Steps *steps = session->steps;
    /* Most runs end within that moment, and the panels can then be laid out once and for all. */
    bool has_enough =
        steps_last(steps) > inputs->step + QUIET_STEPS && !session_keeps_picture(session);
    if (!inputs->is_resuming || session->seek.kind || !(steps_complete(steps) || has_enough))
        return;
    inputs->is_resuming = false;
    inputs->used_ms = session->now_ms;
    uint32_t step = inputs->step;
    while (step + 1 < steps_last(steps) && is_quiet(steps, step + 1))
        step++;
    session_go(session, step);
    session_draw(session); /* playing holds the layout still */
    session_play(session, step < steps_last(steps));

    /* One of them may be the next input, and hold the rest again. */
    Buf keys = inputs->held_keys;
    inputs->held_keys = (Buf){0};
    for (size_t i = 0; i < keys.len / sizeof(Key); i++)
        session_key(session, ((const Key *)keys.data)[i]);
    buf_done(&keys);
}

void session_drop_inputs(Session *session) {
    Inputs *inputs = &session->inputs;
    for (size_t i = 0; i < inputs->count; i++)
        free(inputs->list[i]);
    free((void *)inputs->list);
    buf_done(&inputs->selector);
    buf_done(&inputs->held_keys);
    *inputs = (Inputs){0};
    session->settings.used_selector = NULL;
}

void session_forget_inputs(Session *session) {
    static const char *const none[] = {NULL};
    if (!can_use(session))
        return;
    if (!session->config.run.clicks[0]) {
        session_tell(session, _("Nothing has been clicked or typed. Press I to do so."));
        return;
    }
    session->config.run.clicks = none;
    session_drop_inputs(session);
    session_tell(session, _("This is a new run, in which nobody clicks or types."));
    session_restart(session);
}
