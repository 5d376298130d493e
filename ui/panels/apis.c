/* Web APIs: what the host is looking after, with the time that each timer has left. */
#include "ui/panels/panels.h"

#include "base/text.h"
#include "playback/pool.h"
#include "words/label.h"

#include <string.h>
#include <sys/param.h>

enum {
    US_PER_MS = 1000,
    MAX_ENTRIES_SEARCHED = 4096,
    ENOUGH_ENTRIES = 6,
    WHOLE_ENTRIES = 14,
    WHOLE_URL_COLS = 32,
    /* More threads than this are counted, and not drawn. */
    MAX_THREAD_MARKS = 8,
    TIME_COLS = sizeof " 999 ms" - 1,
};

static const char *turn_word(bool waits) {
    return waits ? C_("job", "waiting") : C_("job", "working");
}

static int turn_cols(void) {
    return MAX(canvas_cols(turn_word(true)), canvas_cols(turn_word(false))) + 1;
}

static void add_pool(Buf *out, const PoolLoad *pool) {
    lang_add(out,
             pool->waiting ? _("≈pool: {working} working, {waiting} waiting")
                           : _("≈pool: {working} working, {free} free"),
             {"working", NUMBER(pool->working)}, {"waiting", NUMBER(pool->waiting)},
             {"free", NUMBER(pool->threads - pool->working)});
}

/* What that takes for a pool of the usual size. */
static int pool_cols(void) {
    Buf text = {0};
    add_pool(&text, &(PoolLoad){.threads = 4, .working = 4, .waiting = 2});
    int cols = canvas_cols(text.data);
    buf_done(&text);
    return cols;
}

/* Writes a word at the right of `row`, which gives up that much. */
static void put_tag(Scene *scene, Rect *row, Style style, const char *word) {
    int cols = canvas_cols(word) + 1;
    row->width -= cols;
    canvas_printf(scene->canvas, row->x + row->width, row->y, cols, style, " %s", word);
}

static bool is_timer(const Scene *scene, const StateEntry *entry) {
    TraceKind kind = timeline_task(scene->timeline, entry->task)->kind;
    return entry->due_us || kind == KIND_TIMEOUT || kind == KIND_INTERVAL;
}

/* A timer's deadline is a whole millisecond, so a fresh one would show a little under its delay. */
static int64_t time_left_us(const Scene *scene, const StateEntry *entry) {
    int64_t left_us = entry->due_us - scene->time_us;
    return left_us <= 0 ? 0 : (left_us + US_PER_MS - 1) / US_PER_MS * US_PER_MS;
}

/* Writes a timer's time left at the right of `row`, and returns the rest of the row. */
static Rect draw_time_left(Scene *scene, Rect row, const StateEntry *entry) {
    int64_t left_us = time_left_us(scene, entry);
    const char *left = left_us ? scene_duration(scene, left_us) : C_("timer", "due");
    int cols = canvas_cols(left);
    canvas_text(scene->canvas, row.x + row.width - cols, row.y, cols,
                left_us ? PLAIN(ROLE_TEXT) : BOLD(ROLE_TEXT), left);
    row.width -= cols + 1;
    return row;
}

static void draw_bar(Scene *scene, Rect row, const StateEntry *entry) {
    int64_t whole_us = entry->delay_us ? entry->delay_us : entry->due_us - entry->since_us;
    double share = (double)time_left_us(scene, entry) / (double)MAX(whole_us, 1);
    canvas_bar(scene->canvas, row, scene_task_style(scene, entry->task, false), MIN(share, 1));
}

/* What made the task; or, if its label says that already, who is working on it. */
static const char *describe(const Scene *scene, TraceTask id) {
    static const char *const keepers[KIND_COUNT] = {
        [KIND_FS] = N_("thread pool"),   [KIND_DNS] = N_("thread pool"),
        [KIND_WORK] = N_("thread pool"), [KIND_NET] = N_("the system"),
        [KIND_CHILD] = N_("the system"), [KIND_FRAME] = N_("next frame")};
    const TimelineTask *task = timeline_task(scene->timeline, id);
    if (keepers[task->kind] && timeline_known_by(task) >= KNOWN_BY_FUNCTION &&
        !label_task_name(scene->timeline, id, steps_horizon(scene->step)))
        return _(keepers[task->kind]);
    return task->api ? timeline_string(scene->timeline, task->api) : trace_kind_word(task->kind);
}

/* Writes at the right of `row` whether a job has a thread, and returns the rest of the row. */
static Rect draw_turn(Scene *scene, Rect row, const StateEntry *entry, const PoolLoad *pool) {
    bool waits = entry->since_at >= pool->waits_from;
    Style style = waits ? PLAIN(ROLE_MUTED) : scene_task_style(scene, entry->task, false);
    const char *mark = waits ? "○" : "●";
    put_tag(scene, &row, style, row.width >= 3 * turn_cols() ? turn_word(waits) : mark);
    return row;
}

/* Node's own jobs count too, since they take threads. */
static void draw_pool(Scene *scene, Rect row, const PoolLoad *pool) {
    Buf *text = &scene->text;
    bool is_wide = row.width >= pool_cols();
    buf_truncate(text, 0);
    if (is_wide || pool->threads > MAX_THREAD_MARKS) {
        add_pool(text, pool);
    } else {
        buf_printf(text, "%s ", _("≈pool"));
        for (uint32_t i = 0; i < pool->threads; i++)
            buf_puts(text, i < pool->working ? "●" : "·");
        if (pool->waiting)
            buf_printf(text, " ○%u", pool->waiting);
    }
    canvas_text(scene->canvas, row.x, row.y, row.width, (Style){ROLE_MUTED, STYLE_ITALIC},
                buf_text(text));
}

/* Given two rows, the second has a timer's bar, or says what anything else is. A long name then
 * leaves its time to that row too. */
static void draw_entry(Scene *scene, Rect area, const StateEntry *entry, const PoolLoad *pool) {
    Rect name = {area.x, area.y, area.width, 1};
    Rect detail = {area.x, area.y + 1, area.height > 1 ? area.width : 0, 1};
    if (detail.width && !entry->ref && scene->host != HOST_BROWSER)
        put_tag(scene, &detail, PLAIN(ROLE_MUTED), "unref");
    if (timeline_find_hold(scene->timeline, scene->state->position, entry->task, &(TraceEvent){0}))
        put_tag(scene, &name, BOLD(ROLE_ACCENT), C_("job", "held"));
    if (is_timer(scene, entry)) {
        const char *label = scene_label(scene, entry->task);
        if (detail.width > TIME_COLS &&
            (int)text_width(label, strlen(label)) > name.width - TIME_COLS) {
            draw_time_left(scene, detail, entry);
            detail.width -= TIME_COLS;
        } else {
            name = draw_time_left(scene, name, entry);
        }
        const char *simulated = C_("response", "simulated");
        if (timeline_task(scene->timeline, entry->task)->kind == KIND_REPLY &&
            detail.width > canvas_cols(simulated) + 1)
            put_tag(scene, &detail, PLAIN(ROLE_MUTED), simulated);
        draw_bar(scene, detail, entry);
    } else {
        canvas_printf(scene->canvas, detail.x, detail.y, detail.width, PLAIN(ROLE_MUTED), "↳ %s",
                      describe(scene, entry->task));
        if (entry->threads)
            name = draw_turn(scene, name, entry, pool);
    }
    scene_put_entry(scene, name.x, name.y, name.width, entry);
}

/* Where the whole URL does not fit, the path comes first, and the origin on any second row. */
static void draw_outgoing(Scene *scene, Rect area, TimelineText name) {
    const char *end = name.text + name.len;
    const char *space = memchr(name.text, ' ', name.len);
    const char *slashes = memmem(name.text, name.len, "://", strlen("://"));
    const char *host = slashes ? slashes + strlen("://") : end;
    const char *path = memchr(host, '/', (size_t)(end - host));
    bool is_split =
        space && space < host && path && (int)text_width(name.text, name.len) > area.width;
    Buf text = {0};
    text_add_safe(&text, name.text, (size_t)((is_split ? space + 1 : end) - name.text));
    if (is_split)
        text_add_safe(&text, path, (size_t)(end - path));
    canvas_text(scene->canvas, area.x, area.y, area.width, PLAIN(ROLE_TEXT), buf_text(&text));
    buf_truncate(&text, 0);
    if (is_split)
        text_add_safe(&text, host, (size_t)(path - host));
    if (area.height > 1)
        canvas_printf(scene->canvas, area.x, area.y + 1, area.width, PLAIN(ROLE_MUTED), "↳ %s",
                      is_split ? buf_text(&text) : _("outgoing request"));
    buf_done(&text);
}

static uint32_t next_outgoing(const Scene *scene, uint32_t after) {
    return timeline_next_outgoing(scene->timeline, scene->state->position, after);
}

/* It stands for the callback that made it. */
static ViewTarget outgoing_target(const Scene *scene, const TimelineOutgoing *request) {
    if (request->began.run == TIMELINE_NEVER)
        return (ViewTarget){0};
    const TimelineRun *run = timeline_run(scene->timeline, request->began.run);
    TraceTask placed = request->socket ? request->socket : run->task;
    return (ViewTarget){true, run->task, run->started_at,
                        timeline_task(scene->timeline, placed)->site};
}

/* A step may lie between two asides, so their position does not tell which have come. */
static uint32_t next_listener(const Scene *scene, uint32_t after) {
    uint32_t next = timeline_next_listener(scene->timeline, scene->state->position + 1, after);
    return next && timeline_listener(scene->timeline, next)->began.aside < scene->state->asides
               ? next
               : 0;
}

static TraceEvent addition_of(const Scene *scene, uint32_t listener) {
    return timeline_aside(scene->timeline,
                          timeline_listener(scene->timeline, listener)->began.aside);
}

/* Valid as scene_label() is. */
static const char *listener_label(Scene *scene, const TraceEvent *added) {
    const char *type = timeline_string(scene->timeline, added->api);
    buf_truncate(&scene->text, 0);
    text_add_safe(&scene->text, type, strlen(type));
    Buf target = {0};
    text_add_safe(&target, added->text, added->text_len);
    /* Translators: the label is the type of an event, as in "click on #save". */
    label_qualify(&scene->text, 0, _("{label} on {target}"), {"target", buf_text(&target)});
    buf_done(&target);
    return buf_text(&scene->text);
}

static void draw_listener(Scene *scene, Rect area, const TraceEvent *added) {
    bool is_new = scene->event.type == TRACE_LISTENER && scene->event.sequence == added->sequence;
    scene_put_name(scene, area.x, area.y, area.width, is_new ? LIT(ROLE_IO) : PLAIN(ROLE_IO),
                   listener_label(scene, added));
    TraceString callback = added->name ? added->name : added->excerpt;
    if (area.height > 1)
        canvas_printf(scene->canvas, area.x, area.y + 1, area.width, PLAIN(ROLE_MUTED), "↳ %s",
                      callback ? timeline_string(scene->timeline, callback)
                               : C_("label", "listener"));
}

static void note_departure(Scene *scene, Rect area) {
    bool queued = scene->step.type == TRACE_ENQUEUE && !scene->event.kind;
    if (scene->step.folded || (!queued && scene->step.type != TRACE_CANCEL))
        return;
    TraceTask task = scene->event.task;
    scene_put_remark(scene, false, scene_task_style(scene, task, false), "%s %s",
                     queued ? "↓" : "×", scene_label(scene, task));
    if (queued)
        scene->departure = (ScenePoint){true, area.x, area.y};
}

/* Inside a part, the first that is its own; it would be lost among those of fifty like it. */
static int64_t first_own_entry(const Scene *scene, const StateList *list) {
    TracePart part = steps_part(scene->steps);
    const StateEntry *entry = part ? scene_entry_at(scene, list, 0) : NULL;
    for (int64_t nth = 0; entry && nth < MAX_ENTRIES_SEARCHED;
         nth++, entry = scene_next_entry(scene, entry))
        if (timeline_part_within(scene->timeline, timeline_task(scene->timeline, entry->task)->part,
                                 part))
            return nth;
    return 0;
}

static bool shows_a_job(const Scene *scene) {
    const StateEntry *entry = scene_entry_at(scene, &scene->state->waiting, 0);
    for (int i = 0; entry && !entry->threads && i < MAX_ENTRIES_SEARCHED; i++)
        entry = scene_next_entry(scene, entry);
    return entry && entry->threads;
}

PanelNeed panel_apis_need(Scene *scene) {
    const StateList *list = &scene->state->waiting;
    int count = 0;
    int cols = 0;
    for (uint32_t at = 0; count < WHOLE_ENTRIES && (at = next_outgoing(scene, at)); count++)
        cols =
            MAX(cols, (int)MIN(timeline_outgoing(scene->timeline, at)->name.len, WHOLE_URL_COLS));
    const StateEntry *entry = scene_entry_at(scene, list, 0);
    for (; entry && count < WHOLE_ENTRIES; count++, entry = scene_next_entry(scene, entry))
        cols = MAX(cols, scene_label_cols(scene, entry->task));
    for (uint32_t at = 0; count < WHOLE_ENTRIES && (at = next_listener(scene, at)); count++) {
        TraceEvent added = addition_of(scene, at);
        cols =
            MAX(cols, MIN(canvas_cols(listener_label(scene, &added)), WHOLE_URL_COLS) - TIME_COLS);
    }
    bool has_pool = scene->state->waiting.pooled_count && shows_a_job(scene);
    int load_cols = has_pool ? pool_cols() : 0;
    int beside = has_pool ? turn_cols() : TIME_COLS;
    return (PanelNeed){.enough = {MAX(MIN(cols, SCENE_ENOUGH_LABEL_COLS) + beside, load_cols) + 2,
                                  MIN(count, ENOUGH_ENTRIES) + has_pool},
                       .whole = {MAX(cols + beside, load_cols) + 2,
                                 (count <= ENOUGH_ENTRIES ? 2 * count : count) + has_pool}};
}

void panel_apis(Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    const StateList *list = &scene->state->waiting;
    int64_t outgoing_count = 0;
    for (uint32_t at = 0; (at = next_outgoing(scene, at));)
        outgoing_count++;
    int64_t task_count = outgoing_count + scene_count_entries(scene, list);
    int64_t count = task_count;
    for (uint32_t at = 0; (at = next_listener(scene, at));)
        count++;
    if (count == 0)
        scene_put_empty(scene, area, _("nothing waits"));
    PoolLoad pool = pool_load(scene->state);
    if (pool.threads && area.height > 1 && count && shows_a_job(scene)) {
        area.height--;
        draw_pool(scene, (Rect){area.x, area.y + area.height, area.width, 1}, &pool);
    }
    int entry_rows = count * 2 <= area.height ? 2 : 1;
    int room = area.height / entry_rows;
    int64_t current = scene->step.type == TRACE_WAIT       ? task_count - 1
                      : scene->step.type == TRACE_LISTENER ? count - 1
                                                           : first_own_entry(scene, list);
    int64_t first = scene_scroll(scene, count, room, current, current);

    int i = (int)-first;
    for (uint32_t at = 0; i < room && (at = next_outgoing(scene, at)); i++) {
        if (i < 0)
            continue;
        const TimelineOutgoing *request = timeline_outgoing(scene->timeline, at);
        Rect row = {area.x, area.y + i * entry_rows, area.width, 1};
        draw_outgoing(scene, (Rect){row.x, row.y, row.width, entry_rows}, request->name);
        scene_add_item(scene, row, first + i, outgoing_target(scene, request));
    }
    const StateEntry *entry = scene_entry_at(scene, list, (uint32_t)MAX(first - outgoing_count, 0));
    for (i = MAX(i, 0); entry && i < room; i++, entry = scene_next_entry(scene, entry)) {
        Rect row = {area.x, area.y + i * entry_rows, area.width, 1};
        draw_entry(scene, (Rect){row.x, row.y, row.width, entry_rows}, entry, &pool);
        scene_add_item(scene, row, first + i, scene_entry_target(scene, entry));
    }
    i = (int)(task_count - first);
    for (uint32_t at = 0; i < room && (at = next_listener(scene, at)); i++) {
        if (i < 0)
            continue;
        TraceEvent added = addition_of(scene, at);
        Rect row = {area.x, area.y + i * entry_rows, area.width, 1};
        draw_listener(scene, (Rect){row.x, row.y, row.width, entry_rows}, &added);
        scene_add_item(scene, row, first + i, (ViewTarget){.site = added.site});
    }
    scene_put_overflow(scene, first, count - first - room);
    note_departure(scene, area);
}
