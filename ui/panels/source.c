#include "ui/panels/panels.h"

#include "ui/scene/code_line.h"

#include <stdio.h>
#include <sys/param.h>

enum {
    TITLE_COLS = 12,
    /* The marks, a line's number and a blank after it. */
    MARGIN_COLS = 5,
    /* Longer lines are rare enough to wrap. */
    MAX_WANTED_CODE_COLS = 100,
    /* A deeper stack is recursion, whose lines are marked already. */
    MAX_MARKED_CALLERS = 64,
};

/* The line that the panel is turned to, and how it is pointed at. */
typedef struct {
    TraceSite site;
    const char *glyph; /* NULL if nothing happens there now */
    Role role;
} Marker;

static bool has_source(const Scene *scene, TraceSite site) {
    return site.file && timeline_source(scene->timeline, site.file).text;
}

/* Where the step's error is, or the one that has ended the program. */
static TraceSite error_site(const Scene *scene) {
    const State *state = scene->state;
    TraceEvent event = scene->event;
    bool over = event.type == TRACE_FINISH || event.phase == PHASE_EXIT;
    if (over && state->console_count && scene->host != HOST_BROWSER)
        event = timeline_event(scene->timeline,
                               timeline_console_event(scene->timeline, state->console_count - 1));
    return event.type == TRACE_ERROR ? event.site : (TraceSite){0};
}

/* Where the part is written; for a request, that is the callback which takes it. */
static TraceSite part_site(const Scene *scene) {
    TraceSite site = timeline_part(scene->timeline, steps_part(scene->steps))->site;
    uint32_t run = timeline_run_around(scene->timeline, steps_get(scene->steps, 0).event);
    if (has_source(scene, site) || run == TIMELINE_NEVER)
        return site;
    const TimelineTask *task =
        timeline_task(scene->timeline, timeline_run(scene->timeline, run)->task);
    return has_source(scene, task->function_site) ? task->function_site : task->site;
}

/* A chain is one statement, but each then() in it is a step. */
static TraceSite promise_call_site(const Scene *scene) {
    const TraceEvent *news = &scene->news;
    if (!news->subscription || news->by != AGENT_THEN || scene->step.type == TRACE_START)
        return (TraceSite){0};
    const TimelineSubscription *wait = timeline_subscription(scene->timeline, news->subscription);
    return wait->made.aside >= steps_get(scene->steps, scene->number - 1).asides ? wait->site
                                                                                 : (TraceSite){0};
}

static Marker find_marker(const Scene *scene) {
    const State *state = scene->state;
    const TraceEvent *event = &scene->event;
    if (has_source(scene, error_site(scene)))
        return (Marker){error_site(scene), "▶", ROLE_ERROR};
    bool is_at_edge = scene->step.type == STEP_PART_BEGIN || scene->step.type == STEP_PART_END;
    if (is_at_edge && has_source(scene, part_site(scene)))
        return (Marker){part_site(scene), "▸", ROLE_ACCENT};
    if (steps_is_pause(scene->steps, scene->step) && has_source(scene, event->site))
        return (Marker){event->site, "▸", ROLE_PROMISE};
    if (state->frame_count && has_source(scene, promise_call_site(scene)))
        return (Marker){promise_call_site(scene), "▶", ROLE_ACCENT};
    for (uint32_t i = state->frame_count; i-- > 0;)
        if (has_source(scene, state->frames[i].site))
            return (Marker){state->frames[i].site, "▶", ROLE_ACCENT};
    if (event->type == TRACE_SETTLE &&
        has_source(scene, timeline_promise(scene->timeline, event->promise)->site))
        return (Marker){timeline_promise(scene->timeline, event->promise)->site, "▸", ROLE_PROMISE};
    if (trace_type_has_task(event->type) && event->type != TRACE_END) {
        const TimelineTask *task = timeline_task(scene->timeline, event->task);
        if (has_source(scene, task->site))
            return (Marker){task->site, "▸", theme_kind_role(task->kind)};
    }
    if (scene->step.site_at != TIMELINE_NEVER) {
        TraceSite last = timeline_event(scene->timeline, scene->step.site_at).site;
        if (has_source(scene, last))
            return (Marker){.site = last};
    }
    if (steps_part(scene->steps) && has_source(scene, part_site(scene)))
        return (Marker){.site = part_site(scene)};
    const TraceEvent *begin = timeline_begin(scene->timeline);
    if (begin && has_source(scene, begin->site))
        return (Marker){.site = {begin->site.file, 1, 1}};
    if (timeline_source_count(scene->timeline))
        return (Marker){.site = {timeline_source_file(scene->timeline, 0), 1, 1}};
    return (Marker){0};
}

/* The view turns by overlapping pages rather than by lines, so the text mostly stands still. */
static int64_t page_start(int64_t index, int rows) {
    int context = rows > 6 ? 2 : rows > 3;
    int stride = MAX(rows - 2 * context, 1);
    return MAX(index - context, 0) / stride * stride;
}

static CodeLine code_at(Scene *scene, TraceSite site, const Marker *marker) {
    const Notes *notes = scene->settings->notes;
    return (CodeLine){
        .text = notes ? notes_source_line(notes, site.file, site.line)
                      : timeline_source_line(scene->timeline, site.file, site.line),
        .open = syntax_open_at(scene->syntax, site.file, site.line),
        .column = marker->glyph && site.line == marker->site.line ? marker->site.column : 0,
    };
}

static int64_t line_count_of(const Scene *scene, TraceString file) {
    const Notes *notes = scene->settings->notes;
    return notes ? notes_source_line_count(notes, file)
                 : timeline_source_line_count(scene->timeline, file);
}

void panel_source_note_need(Scene *scene, LayoutNeeds *needs) {
    TraceString file = find_marker(scene).site.file;
    PanelNeed *need = &needs->panels[PANEL_SOURCE];
    int count = file ? (int)MIN(line_count_of(scene, file), LAYOUT_MEASURED_LINES) : 0;
    needs->is_only_file = scene->host != HOST_NODE && timeline_source_count(scene->timeline) == 1;
    if (count <= need->whole.rows)
        return;
    needs->file = file;
    need->whole.rows = count;
    for (int i = 0; i < count; i++) {
        CodeLine line = code_at(scene, (TraceSite){file, (uint32_t)i + 1, 1}, &(Marker){0});
        int cols = MARGIN_COLS + code_line_cols(&line, MAX_WANTED_CODE_COLS);
        needs->line_cols[i] = (uint8_t)(cols - 1);
        need->whole.cols = MAX(need->whole.cols, cols);
        cols = MARGIN_COLS + code_line_code_cols(&line, MAX_WANTED_CODE_COLS);
        need->enough.cols = MAX(need->enough.cols, cols);
    }
}

/* How the lines of one file lie in the panel. */
typedef struct {
    Scene *scene;
    TraceString file;
    int64_t count;
    int digits;
    int code_cols;
} Page;

/* Lines wrap, unless the user has moved them all sideways. */
static int rows_of(const Page *page, int64_t index) {
    if (page->scene->settings->shifted)
        return 1;
    const Notes *notes = page->scene->settings->notes;
    uint32_t line = (uint32_t)index + 1;
    return code_line_rows(notes ? notes_source_line(notes, page->file, line)
                                : timeline_source_line(page->scene->timeline, page->file, line),
                          page->code_cols);
}

/* How many lines `rows` hold, on the whole. */
static int lines_in(const Page *page, int rows) {
    int sampled = (int)MIN(page->count, LAYOUT_MEASURED_LINES);
    int total = 0;
    for (int i = 0; i < sampled; i++)
        total += rows_of(page, i);
    return total ? MAX(rows * sampled / total, 1) : rows;
}

/* Moves `first` so that `current` shows whole, and no row is left blank that need not be. */
static int64_t settle(const Page *page, int64_t first, int64_t current, int rows) {
    int64_t last = MIN(current, page->count - 1);
    int64_t top = last;
    int used = rows_of(page, last);
    while (top > first && used + rows_of(page, top - 1) <= rows)
        used += rows_of(page, --top);
    while (last + 1 < page->count && used < rows)
        used += rows_of(page, ++last);
    while (top > 0 && used + rows_of(page, top - 1) <= rows)
        used += rows_of(page, --top);
    return top;
}

/* A marked line that is too long to wrap moves aside by itself to show its statement. */
static void draw_code(Scene *scene, Rect row, TraceSite site, const Marker *marker) {
    CodeLine line = code_at(scene, site, marker);
    int shift_cols = scene->settings->shift_cols;
    bool wraps = !scene->settings->shifted && code_line_rows(line.text, row.width) > 1;
    if (!scene->settings->shifted)
        shift_cols = wraps ? 0 : code_line_shift(&line, row.width);
    if (wraps)
        code_line_draw_wrapped(scene->canvas, row, &line);
    else
        code_line_draw(scene->canvas, row, &line, shift_cols);
    scene->map.max_shift_cols =
        MAX(scene->map.max_shift_cols, code_line_max_shift(&line, row.width));
    scene->map.shift_cols = MAX(scene->map.shift_cols, shift_cols);
}

static bool is_caller_line(const State *state, TraceSite site) {
    for (uint32_t i = 0; i < state->frame_count; i++)
        if (state->frames[i].site.file == site.file && state->frames[i].site.line == site.line)
            return true;
    return false;
}

static bool is_paused_line(const State *state, TraceSite site) {
    for (int i = 0; i < STATE_MAX_PAUSES; i++) {
        const StatePause *pause = &state->pauses[i];
        if (pause->count && pause->site.file == site.file && pause->site.line == site.line)
            return true;
    }
    return false;
}

/* They stand on both sides of the line's number, which is left of `code`. */
static void draw_marks(Scene *scene, Rect row, Rect code, TraceSite site, const Marker *marker) {
    Canvas *canvas = scene->canvas;
    int gutter = code.x - row.x;
    if (marker->glyph && site.line == marker->site.line) {
        bool running = marker->role == ROLE_ACCENT || marker->role == ROLE_ERROR;
        canvas_text(canvas, row.x, row.y, 1, PLAIN(ROLE_TEXT), marker->glyph);
        canvas_restyle(canvas, (Rect){row.x, row.y, gutter - 1, 1},
                       running ? LIT(marker->role) : BOLD(marker->role));
        canvas_add_flags(canvas, code, running ? STYLE_BOLD : 0);
    } else if (is_caller_line(scene->state, site)) {
        canvas_text(canvas, row.x, row.y, 1, PLAIN(ROLE_TEXT), "›");
        canvas_restyle(canvas, (Rect){row.x, row.y, gutter - 1, 1}, PLAIN(ROLE_ACCENT));
    }
    const Breakpoints *breakpoints = scene->settings->breakpoints;
    if (breakpoints &&
        breakpoints_on_line(breakpoints, timeline_string(scene->timeline, site.file), site.line))
        canvas_text(canvas, code.x - 1, row.y, 1, BOLD(ROLE_ACCENT), "◆");
    else if (is_paused_line(scene->state, site))
        canvas_text(canvas, code.x - 1, row.y, 1, BOLD(ROLE_PROMISE), "‖");
}

static void draw_line(Scene *scene, Rect row, TraceSite site, const Marker *marker, int digits) {
    Rect code = {row.x + digits + 2, row.y, row.width - digits - 2, row.height};
    draw_code(scene, code, site, marker);
    canvas_printf(scene->canvas, row.x + 1, row.y, digits, PLAIN(ROLE_BORDER), "%*u", digits,
                  site.line);
    draw_marks(scene, row, code, site, marker);
    scene_add_item(scene, row, site.line - 1, (ViewTarget){.site = site});
}

static void draw_marks_alone(Scene *scene, TraceSite site, const Marker *marker) {
    if (site.file == marker->site.file)
        draw_marks(scene, (Rect){0, (int)site.line, MARGIN_COLS, 1},
                   (Rect){MARGIN_COLS, (int)site.line, 0, 1}, site, marker);
}

/* Only if it is not the script. */
static void put_file_name(Scene *scene, TraceString file, int width) {
    const TraceEvent *begin = timeline_begin(scene->timeline);
    if (file && (!begin || begin->site.file != file))
        scene_put_remark(scene, true, PLAIN(ROLE_TEXT), "%s",
                         scene_path_end(timeline_string(scene->timeline, file), width));
}

TraceSite panel_source_marks(Scene *scene) {
    const State *state = scene->state;
    Marker marker = find_marker(scene);
    draw_marks_alone(scene, marker.site, &marker);
    for (uint32_t i = 0; i < MIN(state->frame_count, MAX_MARKED_CALLERS); i++)
        draw_marks_alone(scene, state->frames[state->frame_count - 1 - i].site, &marker);
    for (int i = 0; i < STATE_MAX_PAUSES; i++)
        draw_marks_alone(scene, state->pauses[i].site, &marker);
    put_file_name(scene, marker.site.file, SCENE_ENOUGH_LABEL_COLS);
    return marker.site;
}

void panel_source(Scene *scene, Rect area) {
    Marker marker = find_marker(scene);
    TraceString file = marker.site.file;
    if (!file) {
        scene_put_empty(scene, area, _("no source yet"));
        return;
    }
    Page page = {scene, file, line_count_of(scene, file), 0, 0};
    page.digits = MAX(snprintf(NULL, 0, "%u", (unsigned)page.count), 2);
    page.code_cols = area.width - page.digits - 2;
    int64_t current = MAX((int64_t)marker.site.line - 1, 0);
    int room = lines_in(&page, area.height);
    int64_t first = scene_scroll(scene, page.count, room, page_start(current, room), current);
    if (scene_selected(scene) != VIEW_NO_ITEM)
        current = scene_selected(scene);
    first = page.count ? settle(&page, first, current, area.height) : 0;
    scene->map.source = marker.site;
    int64_t next = first;
    for (int y = 0; y < area.height && next < page.count; next++) {
        int rows = rows_of(&page, next);
        draw_line(scene, (Rect){area.x, area.y + y, area.width, MIN(rows, area.height - y)},
                  (TraceSite){file, (uint32_t)(next + 1), 1}, &marker, page.digits);
        y += rows;
    }

    put_file_name(scene, file, area.width - TITLE_COLS);
    scene_put_overflow(scene, first, page.count - next);
}
