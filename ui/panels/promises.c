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
    /* With less than this for labels and waiters together, the mark alone says "pending". */
    MIN_TEXT_COLS = 26,
    /* Given fewer rows than promises, it chooses well with this many. */
    ENOUGH_ROWS = 4,
    WHOLE_ROWS = 12,
    MIN_VALUE_COLS = 3,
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

static const struct {
    const char *mark, *word;
} states[OUTCOME_COUNT] = {
    [OUTCOME_NONE] = {"○", NC_("promise", "pending")},
    [OUTCOME_FULFILLED] = {"●", NC_("promise", "fulfilled")},
    [OUTCOME_REJECTED] = {"✗", NC_("promise", "rejected")},
    [OUTCOME_ADOPTING] = {"◌", NC_("promise", "following")},
};

static int state_cols(void) {
    int cols = 0;
    for (TraceOutcome outcome = OUTCOME_NONE; outcome < OUTCOME_COUNT; outcome++)
        cols = MAX(cols, canvas_cols(_(states[outcome].word)));
    return cols;
}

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

static bool has_arrow(const TimelineSubscription *wait) {
    return wait->by != AGENT_AWAIT && wait->by != AGENT_THEN;
}

/* With a sign of how it waits. A run of arrows would read as a chain, so one serves for all. */
static const char *waiter_of(Scene *scene, TraceSubscription id, bool follows_arrow) {
    const TimelineSubscription *wait = timeline_subscription(scene->timeline, id);
    buf_truncate(&scene->text, 0);
    if (wait->by == AGENT_AWAIT)
        buf_puts(&scene->text, "‖ ");
    else if (wait->by == AGENT_THEN)
        buf_printf(&scene->text, ".%s ", timeline_string(scene->timeline, wait->api));
    else if (!follows_arrow)
        buf_puts(&scene->text, "→ ");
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
            waiter_of(scene, promise->first_waiter, false);
        widths.waiter_cols = MAX(widths.waiter_cols, promise->first_waiter ? text_cols(scene) : 0);
    }
    bool has_more = timeline_promise_count(timeline) > MEASURED || !widths.label_cols;
    return (Widths){has_more ? MAX_LABEL_COLS : MIN(widths.label_cols, MAX_LABEL_COLS),
                    has_more ? MAX_WAITER_COLS
                             : MIN(MAX(widths.waiter_cols, state_cols()), MAX_WAITER_COLS)};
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
        need.whole.cols = MARK_COLS + 2 * GAP_COLS + state_cols() + text_cols + 2;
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
    int text_cols = width - MARK_COLS - 2 * GAP_COLS - state_cols();
    Columns columns = {.is_terse =
                           text_cols < MIN(MIN_TEXT_COLS, widths.label_cols + widths.waiter_cols)};
    if (columns.is_terse)
        text_cols = width - MARK_COLS - GAP_COLS;
    columns.label_cols = MIN(widths.label_cols, MAX(text_cols / 2, text_cols - widths.waiter_cols));
    columns.state_x = MARK_COLS + columns.label_cols + GAP_COLS;
    columns.waiters_x = columns.state_x + (columns.is_terse ? 0 : state_cols() + GAP_COLS);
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
static int draw_value(Scene *scene, Rect area, const StatePromise *entry, bool is_terse,
                      Style style) {
    static const char NOTHING[] = "undefined";
    TimelineText value = label_promise_value(scene->timeline, entry->id);
    int used = canvas_text(scene->canvas, area.x, area.y, area.width, style,
                           is_terse && value.len ? "=" : _(states[entry->outcome].word));
    if (!value.len || area.width - used < MIN_VALUE_COLS)
        return used;
    bool is_nothing = value.len == strlen(NOTHING) && memcmp(value.text, NOTHING, value.len) == 0;
    used++;
    return used + canvas_bytes(scene->canvas, area.x + used, area.y, area.width - used,
                               is_nothing ? PLAIN(ROLE_MUTED) : BOLD(ROLE_TEXT), value.text,
                               value.len);
}

/* The same. */
static int draw_state(Scene *scene, Rect area, const StatePromise *entry, bool is_terse,
                      Style style) {
    if (state_is_settled(entry))
        return draw_value(scene, area, entry, is_terse, style);
    uint32_t inputs = timeline_promise(scene->timeline, entry->id)->source_count;
    if (entry->is_combinator && inputs)
        return canvas_say(scene->canvas, area.x, area.y, area.width,
                          ((Style){ROLE_TEXT, style.flags | STYLE_BOLD}),
                          _("{arrived} of {inputs}"), {"arrived", NUMBER(entry->arrived)},
                          {"inputs", NUMBER(inputs)});
    style.role = style.flags ? style.role : ROLE_MUTED;
    return is_terse ? 0
                    : canvas_text(scene->canvas, area.x, area.y, area.width, style,
                                  _(states[entry->outcome].word));
}

/* Those that do not fit are counted. */
static void draw_waiters(Scene *scene, Rect area, const StatePromise *entry) {
    const TraceEvent *news = &scene->news;
    TraceSubscription id = entry->first_waiter;
    int x = 0;
    bool follows_arrow = false;
    for (uint32_t left = entry->waiter_count; id && left; left--) {
        const TimelineSubscription *wait = timeline_subscription(scene->timeline, id);
        const char *label = waiter_of(scene, id, follows_arrow);
        int room = area.width - x - (left > 1 ? snprintf(NULL, 0, " +%u", left - 1) : 0);
        bool is_new = news->type == TRACE_SUBSCRIBE && news->promise == entry->id;
        if (x && room < MIN(text_cols(scene), state_cols())) {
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
        if (x)
            canvas_text(scene->canvas, area.x + x - GAP_COLS, area.y, 1, PLAIN(ROLE_MUTED), ",");
        x += scene_put_name(scene, area.x + x, area.y, room, style, label) + GAP_COLS;
        follows_arrow = has_arrow(wait);
        id = wait->next_waiter;
    }
}

/* Whether the step settles it, tries to, or tells it of an input. */
static bool has_changed(const Scene *scene, const StatePromise *entry) {
    const TraceEvent *news = &scene->news;
    if (news->type == TRACE_SETTLE)
        return news->promise == entry->id;
    return scene->step.type == TRACE_START && news->by == AGENT_COMBINATOR &&
           news->result == entry->id && !state_is_settled(entry);
}

/* Returns the columns filled. */
static int draw_label(Scene *scene, Rect area, const StatePromise *entry, bool is_terse) {
    const TraceEvent *news = &scene->news;
    Role role = style_of(scene, entry).role;
    Style style = {role == ROLE_MUTED ? role : ROLE_TEXT,
                   news->promise == entry->id ? STYLE_BOLD : 0};
    bool is_new = news->type == TRACE_PROMISE && news->promise == entry->id;
    if (is_new || (is_terse && entry->outcome && has_changed(scene, entry)))
        style = LIT(role);
    canvas_text(scene->canvas, area.x, area.y, 1, PLAIN(role), states[entry->outcome].mark);
    return MARK_COLS + scene_put_name(scene, area.x + MARK_COLS, area.y, area.width - MARK_COLS,
                                      style, label_of(scene, entry->id));
}

static void note_departure(Scene *scene, ScenePoint place, const StatePromise *entry) {
    const TraceEvent *news = &scene->news;
    if (scene->step.type != TRACE_ENQUEUE || news->promise != entry->id ||
        timeline_subscription(scene->timeline, news->subscription)->made.aside >
            timeline_promise(scene->timeline, entry->id)->settled.aside)
        return;
    scene->departure = place;
    scene_put_remark(scene, false, PLAIN(ROLE_PROMISE), "↓ %s", scene_label(scene, news->task));
}

static void draw_row(Scene *scene, Rect row, const Columns *columns, const StatePromise *entry) {
    const char *unheard = _("no handler");
    bool is_terse = columns->is_terse;
    int x = draw_label(scene, (Rect){row.x, row.y, MARK_COLS + columns->label_cols, 1}, entry,
                       is_terse);
    x = is_terse ? x + 1 : columns->state_x;

    /* A value has the waiters' column too, or half of it until they have gone. */
    Rect state = {row.x + x, row.y, row.width - x, 1};
    if (entry->waiter_count && state_is_settled(entry))
        state.width = MAX(state.width / 2, is_terse ? 0 : MIN(state.width, state_cols()));
    Style style = style_of(scene, entry);
    bool is_lit = has_changed(scene, entry) && !(is_terse && entry->outcome);
    int used = draw_state(scene, state, entry, is_terse, is_lit ? LIT(style.role) : style);
    x = MAX(columns->waiters_x, used ? x + used + (is_terse ? 1 : GAP_COLS) : 0);

    Rect waiters = {row.x + x, row.y, row.width - x, 1};
    draw_waiters(scene, waiters, entry);
    if (entry->is_unheard && waiters.width >= canvas_cols(unheard))
        canvas_text(scene->canvas, waiters.x, row.y, waiters.width, PLAIN(ROLE_MUTED), unheard);
    note_departure(scene, (ScenePoint){true, row.x + columns->waiters_x, row.y}, entry);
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

/* It stands for its first waiter's job, or failing that for the callback that made it. */
static ViewTarget target_of(const Scene *scene, const StatePromise *entry) {
    const Timeline *timeline = scene->timeline;
    const TimelinePromise *promise = timeline_promise(timeline, entry->id);
    TraceSite site = promise->internal ? promise->caller_site : promise->site;
    TraceTask job =
        entry->first_waiter ? timeline_subscription(timeline, entry->first_waiter)->job : 0;
    if (job)
        return (ViewTarget){true, job, timeline_task(timeline, job)->created_at, site};
    if (promise->made.run == TIMELINE_NEVER)
        return (ViewTarget){.site = site};
    const TimelineRun *run = timeline_run(timeline, promise->made.run);
    return (ViewTarget){true, run->task, run->started_at, site};
}

/* Where rows have only a mark, the border says what that of the step's promise means, or else
 * that of the first. */
static void draw_key(Scene *scene) {
    const State *state = scene->state;
    const StatePromise *subject = state_find_promise(state, scene->news.promise);
    for (uint32_t i = 0; !subject && i < state->promise_slots; i++)
        subject = state->promises[i].has_left ? NULL : &state->promises[i];
    TraceOutcome outcome = subject ? subject->outcome : OUTCOME_NONE;
    scene_put_remark(scene, true, PLAIN(ROLE_MUTED), "%s %s", states[outcome].mark,
                     _(states[outcome].word));
}

static void draw_heading(Scene *scene, Rect area, const Columns *columns) {
    const char *heading = _(" who waits ");
    int x = area.x + columns->waiters_x - 1;
    int cols = canvas_cols(heading);
    if (x + cols <= area.x + area.width &&
        canvas_cell(scene->canvas, x - 1, scene->frame.y)->code == U'─')
        canvas_text(scene->canvas, x, scene->frame.y, cols, PLAIN(ROLE_MUTED), heading);
}

void panel_promises(Scene *scene, Rect area) {
    const State *state = scene->state;
    area = rect_inset(area, 1, 0);
    if (!state->promise_count) {
        scene_put_empty(scene, area,
                        state->has_lost_promises ? _("too many to follow") : _("none pending"));
        return;
    }
    Columns columns = lay_out(scene, area.width);
    if (columns.is_terse)
        draw_key(scene);
    else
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
        scene_add_item(scene, row, index, target_of(scene, entry));
    }
    int64_t unseen = state->promise_count - first - y;
    if (scrolls)
        scene_put_overflow(scene, first, unseen);
    else if (unseen)
        scene_put_count(scene, false, "+", unseen);
}
