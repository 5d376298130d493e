/* Promises: a row for each that matters now, with its state, its value and who waits on it. */
#include "ui/panels/panels.h"

#include "base/text.h"
#include "playback/promise_list.h"
#include "words/promise_label.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    MARK_COLS = 2,
    GAP_COLS = 2,
    STATE_COLS = sizeof "fulfilled" - 1,
    /* With less than this for labels and waiters together, the mark alone says "pending". */
    MIN_TEXT_COLS = 26,
    /* Given fewer rows than promises, it chooses well with this many. */
    ENOUGH_ROWS = 4,
    WHOLE_ROWS = 12,
    MAX_LABEL_COLS = 30,
    MAX_WAITER_COLS = 30,
    /* The columns are as wide as the trace's first promises need, so they hold still. */
    MEASURED = 64,
};

/* Where there are too few rows, who gets one first. */
typedef enum {
    RANK_NEWS,
    RANK_COMBINATOR,
    RANK_HOLDS_CODE,
    RANK_SETTLED,
    RANK_OTHER,
    RANK_ELSEWHERE, /* in another test or request */
    RANK_COUNT
} Rank;

typedef struct {
    int label_cols, waiter_cols;
} Widths;

static int text_cols(const Scene *scene) {
    return (int)text_width(buf_text(&scene->text), scene->text.len);
}

static const char *label_of(Scene *scene, TracePromise id) {
    buf_truncate(&scene->text, 0);
    label_add_promise(&scene->text, scene->timeline, id, steps_horizon(scene->step));
    return buf_text(&scene->text);
}

/* With a word for how it waits, where its name does not say. */
static const char *waiter_of(Scene *scene, TraceSubscription id) {
    const TimelineSubscription *wait = timeline_subscription(scene->timeline, id);
    buf_truncate(&scene->text, 0);
    if (wait->by == AGENT_AWAIT)
        buf_puts(&scene->text, "‖ ");
    else if (wait->by == AGENT_THEN)
        buf_printf(&scene->text, ".%s ", timeline_string(scene->timeline, wait->api));
    label_add_waiter(&scene->text, scene->timeline, id, steps_horizon(scene->step));
    return buf_text(&scene->text);
}

static Widths measure(Scene *scene) {
    const Timeline *timeline = scene->timeline;
    Widths widths = {0};
    for (TracePromise id = 1; id <= MIN(timeline_promise_count(timeline), MEASURED); id++) {
        const TimelinePromise *promise = timeline_promise(timeline, id);
        if (promise->internal &&
            !(promise->first_waiter && promise_list_reveals(timeline, promise->first_waiter)))
            continue;
        label_of(scene, id);
        widths.label_cols = MAX(widths.label_cols, text_cols(scene));
        if (promise->first_waiter)
            waiter_of(scene, promise->first_waiter);
        widths.waiter_cols = MAX(widths.waiter_cols, promise->first_waiter ? text_cols(scene) : 0);
    }
    bool has_more = timeline_promise_count(timeline) > MEASURED || !widths.label_cols;
    return (Widths){has_more ? MAX_LABEL_COLS : MIN(widths.label_cols, MAX_LABEL_COLS),
                    has_more ? MAX_WAITER_COLS
                             : MIN(MAX(widths.waiter_cols, STATE_COLS), MAX_WAITER_COLS)};
}

bool panel_promises_has_any(const Scene *scene) {
    const Timeline *timeline = scene->timeline;
    for (TracePromise id = 1; promise_list_is_kept(timeline) &&
                              id <= MIN(timeline_promise_count(timeline), STEPS_LOOKAHEAD);
         id++)
        if (!timeline_promise(timeline, id)->internal)
            return true;
    return false;
}

PanelNeed panel_promises_need(Scene *scene) {
    int count = (int)MIN(scene->state->promise_count, WHOLE_ROWS);
    PanelNeed need = {.enough.rows = MIN(count, ENOUGH_ROWS), .whole.rows = count};
    /* The columns are the same at every step. */
    if (scene->number == 0) {
        Widths widths = measure(scene);
        int text_cols = widths.label_cols + widths.waiter_cols;
        need.enough.cols = MARK_COLS + GAP_COLS + MIN(text_cols, MIN_TEXT_COLS) + 2;
        need.whole.cols = MARK_COLS + 2 * GAP_COLS + STATE_COLS + text_cols + 2;
    }
    return need;
}

/* The columns of a row, from its left edge. */
typedef struct {
    int label_cols;
    int state_x, waiters_x;
    bool is_terse;
} Columns;

static Columns lay_out(Scene *scene, int width) {
    Widths widths = measure(scene);
    int text_cols = width - MARK_COLS - 2 * GAP_COLS - STATE_COLS;
    Columns columns = {.is_terse =
                           text_cols < MIN(MIN_TEXT_COLS, widths.label_cols + widths.waiter_cols)};
    if (columns.is_terse)
        text_cols = width - MARK_COLS - GAP_COLS;
    columns.label_cols = MIN(widths.label_cols, MAX(text_cols / 2, text_cols - widths.waiter_cols));
    columns.state_x = MARK_COLS + columns.label_cols + GAP_COLS;
    columns.waiters_x = columns.state_x + (columns.is_terse ? 0 : STATE_COLS + GAP_COLS);
    return columns;
}

static bool is_elsewhere(const Scene *scene, TracePromise id) {
    return steps_part(scene->steps) &&
           !timeline_part_within(scene->timeline, timeline_promise(scene->timeline, id)->made.part,
                                 steps_part(scene->steps));
}

static Style style_of(const Scene *scene, const StatePromise *entry) {
    if (is_elsewhere(scene, entry->id))
        return PLAIN(ROLE_MUTED);
    return PLAIN(entry->outcome == OUTCOME_REJECTED ? ROLE_ERROR : ROLE_PROMISE);
}

/* Returns the columns filled. */
static int draw_state(Scene *scene, Rect area, const StatePromise *entry, bool is_terse,
                      Style style) {
    Canvas *canvas = scene->canvas;
    if (state_is_settled(entry)) {
        TimelineText value = label_promise_value(scene->timeline, entry->id);
        int used = is_terse && value.len ? 0
                                         : canvas_text(canvas, area.x, area.y, area.width, style,
                                                       trace_outcome_word(entry->outcome));
        used += used && value.len;
        return used + canvas_bytes(canvas, area.x + used, area.y, area.width - used,
                                   BOLD(ROLE_TEXT), value.text, value.len);
    }
    uint32_t inputs = timeline_promise(scene->timeline, entry->id)->source_count;
    if (entry->is_combinator && inputs)
        return canvas_printf(canvas, area.x, area.y, area.width,
                             (Style){ROLE_TEXT, style.flags | STYLE_BOLD}, "%u of %u",
                             entry->arrived, inputs);
    if (is_terse)
        return 0;
    style.role = style.flags ? style.role : ROLE_MUTED;
    return canvas_text(canvas, area.x, area.y, area.width, style,
                       entry->outcome ? "following" : "pending");
}

/* Those that do not fit are counted. */
static void draw_waiters(Scene *scene, Rect area, const StatePromise *entry) {
    const TraceEvent *news = &scene->news;
    TraceSubscription id = entry->first_waiter;
    int x = 0;
    for (uint32_t left = entry->waiter_count; id && left; left--) {
        const TimelineSubscription *wait = timeline_subscription(scene->timeline, id);
        const char *label = waiter_of(scene, id);
        int room = area.width - x - (left > 1 ? snprintf(NULL, 0, " +%u", left - 1) : 0);
        bool is_new = news->type == TRACE_SUBSCRIBE && news->promise == entry->id;
        if (x && room < MIN(text_cols(scene), STATE_COLS)) {
            canvas_printf(scene->canvas, area.x + x - 1, area.y, area.width - x + 1,
                          is_new ? LIT(ROLE_PROMISE) : PLAIN(ROLE_MUTED), "+%u", left);
            return;
        }
        Style style =
            PLAIN(wait->internal || wait->by == AGENT_COMBINATOR || is_elsewhere(scene, entry->id)
                      ? ROLE_MUTED
                      : ROLE_PROMISE);
        if (is_new && news->subscription == id) {
            scene->arrival = (ScenePoint){true, area.x + x, area.y};
            style = scene->settings->motion > 0 ? PLAIN(ROLE_BORDER) : LIT(ROLE_PROMISE);
        }
        x += canvas_text(scene->canvas, area.x + x, area.y, room, style, label) + GAP_COLS;
        id = wait->next_waiter;
    }
}

static void draw_row(Scene *scene, Rect row, const Columns *columns, const StatePromise *entry) {
    static const char *const marks[OUTCOME_COUNT] = {[OUTCOME_NONE] = "○",
                                                     [OUTCOME_ADOPTING] = "◌",
                                                     [OUTCOME_FULFILLED] = "●",
                                                     [OUTCOME_REJECTED] = "✗"};
    const TraceEvent *news = &scene->news;
    const TimelinePromise *promise = timeline_promise(scene->timeline, entry->id);
    Style style = style_of(scene, entry);
    bool is_subject = news->promise == entry->id;
    bool is_new =
        scene->number && promise->made.aside >= steps_get(scene->steps, scene->number - 1).asides;
    bool has_changed = is_subject && news->type == TRACE_SETTLE;
    has_changed |= scene->step.type == TRACE_START && news->by == AGENT_COMBINATOR &&
                   news->result == entry->id && !state_is_settled(entry);

    canvas_text(scene->canvas, row.x, row.y, 1, style, marks[entry->outcome]);
    Style label_style = {style.role == ROLE_MUTED ? ROLE_MUTED : ROLE_TEXT,
                         is_subject ? STYLE_BOLD : 0};
    scene_put_name(scene, row.x + MARK_COLS, row.y, columns->label_cols,
                   is_new && is_subject && news->type == TRACE_PROMISE ? LIT(style.role)
                                                                       : label_style,
                   label_of(scene, entry->id));

    /* A value has the waiters' column too, or half of it until they have gone. */
    Rect state = {row.x + columns->state_x, row.y, row.width - columns->state_x, 1};
    if (entry->waiter_count)
        state.width = MAX(state.width / 2, MIN(state.width, STATE_COLS));
    int used =
        draw_state(scene, state, entry, columns->is_terse, has_changed ? LIT(style.role) : style);
    if (has_changed)
        canvas_restyle(scene->canvas, (Rect){row.x, row.y, 1, 1}, LIT(style.role));
    int x = MAX(columns->waiters_x, used ? columns->state_x + used + GAP_COLS : 0);
    draw_waiters(scene, (Rect){row.x + x, row.y, row.width - x, 1}, entry);

    if (entry->is_unheard && row.width - x >= (int)strlen("no handler"))
        canvas_text(scene->canvas, row.x + x, row.y, row.width - x, PLAIN(ROLE_MUTED),
                    "no handler");

    bool has_woken = is_subject && scene->step.type == TRACE_ENQUEUE &&
                     timeline_subscription(scene->timeline, news->subscription)->made.aside <
                         promise->settled.aside;
    if (has_woken) {
        scene->departure = (ScenePoint){true, row.x + MIN(x, row.width - 1), row.y};
        scene_put_remark(scene, false, PLAIN(ROLE_PROMISE), "→ %s", scene_label(scene, news->task));
    }
}

static Rank rank_of(const Scene *scene, const StatePromise *entry) {
    const TraceEvent *news = &scene->news;
    if (entry->id == news->promise || (entry->id == news->result && entry->is_combinator))
        return RANK_NEWS;
    if (is_elsewhere(scene, entry->id))
        return RANK_ELSEWHERE;
    if (state_is_settled(entry) && !entry->waiter_count)
        return RANK_SETTLED;
    if (entry->is_combinator)
        return RANK_COMBINATOR;
    return entry->holds_users_code ? RANK_HOLDS_CODE : RANK_OTHER;
}

/* Shares `rows` out among the ranks. */
static void allot_rows(const Scene *scene, int rows, int *allotted) {
    const State *state = scene->state;
    for (uint32_t i = 0; i < state->promise_slots; i++)
        if (!state->promises[i].has_left)
            allotted[rank_of(scene, &state->promises[i])]++;
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        allotted[rank] = MIN(allotted[rank], rows);
        rows -= allotted[rank];
    }
}

/* It stands for the callback that made it. */
static ViewTarget target_of(const Scene *scene, TracePromise id) {
    const TimelinePromise *promise = timeline_promise(scene->timeline, id);
    TraceSite site = promise->internal ? promise->caller_site : promise->site;
    if (promise->made.run == TIMELINE_NEVER)
        return (ViewTarget){.site = site};
    const TimelineRun *run = timeline_run(scene->timeline, promise->made.run);
    return (ViewTarget){true, run->task, run->started_at, site};
}

static void draw_heading(Scene *scene, Rect area, const Columns *columns) {
    static const char HEADING[] = " who waits ";
    int x = area.x + columns->waiters_x - 1;
    int cols = (int)strlen(HEADING);
    if (x + cols <= area.x + area.width &&
        canvas_cell(scene->canvas, x - 1, scene->frame.y)->code == U'─')
        canvas_text(scene->canvas, x, scene->frame.y, cols, PLAIN(ROLE_MUTED), HEADING);
}

void panel_promises(Scene *scene, Rect area) {
    const State *state = scene->state;
    area = rect_inset(area, 1, 0);
    if (!state->promise_count) {
        scene_put_empty(scene, area,
                        state->has_lost_promises ? "too many to follow" : "none pending");
        return;
    }
    Columns columns = lay_out(scene, area.width);
    draw_heading(scene, area, &columns);

    /* With the focus it is a plain list, to scroll through. */
    bool scrolls = scene->settings->focus == scene->panel;
    int64_t first = scene_scroll(scene, state->promise_count, area.height, 0, 0);
    int allotted[RANK_COUNT] = {0};
    if (!scrolls)
        allot_rows(scene, area.height, allotted);
    int64_t index = -1;
    int y = 0;
    for (uint32_t i = 0; i < state->promise_slots && y < area.height; i++) {
        const StatePromise *entry = &state->promises[i];
        if (entry->has_left || ++index < first ||
            (!scrolls && allotted[rank_of(scene, entry)]-- <= 0))
            continue;
        Rect row = {area.x, area.y + y++, area.width, 1};
        draw_row(scene, row, &columns, entry);
        scene_add_item(scene, row, index, target_of(scene, entry->id));
    }
    int64_t unseen = state->promise_count - first - y;
    if (scrolls)
        scene_put_overflow(scene, first, unseen);
    else if (unseen)
        scene_put_remark(scene, false, PLAIN(ROLE_MUTED), "+%lld more", (long long)unseen);
}
