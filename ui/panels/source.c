#include "ui/panels/panels.h"

#include "ui/scene/code_line.h"

#include <stdio.h>
#include <sys/param.h>

enum {
    TITLE_COLS = 12,
    /* The borders, the marks and a line's number. */
    MARGIN_COLS = 6,
    /* Longer lines are rare enough to scroll, and a file's first lines are a fair sample. */
    MAX_WANTED_CODE_COLS = 72,
    MEASURED_LINES = 200,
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
    for (uint32_t i = state->frame_count; i-- > 0;)
        if (has_source(scene, state->frames[i].site))
            return (Marker){state->frames[i].site, "▶", ROLE_ACCENT};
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

int panel_source_wanted_cols(Scene *scene) {
    const TraceEvent *begin = timeline_begin(scene->timeline);
    if (!begin || !has_source(scene, begin->site))
        return 0;
    TraceString file = begin->site.file;
    uint32_t count = MIN(timeline_source_line_count(scene->timeline, file), MEASURED_LINES);
    int cols = 0;
    for (uint32_t number = 1; number <= count; number++) {
        CodeLine line = code_at(scene, (TraceSite){file, number, 1}, &(Marker){0});
        int code_cols = code_line_code_cols(&line, MAX_WANTED_CODE_COLS);
        cols = MAX(cols, code_cols);
    }
    return MARGIN_COLS + cols;
}

/* The marked line moves aside by itself to show its statement, unless the user has moved them all.
 */
static void draw_code(Scene *scene, Rect row, TraceSite site, const Marker *marker) {
    CodeLine line = code_at(scene, site, marker);
    int shift_cols =
        scene->settings->shifted ? scene->settings->shift_cols : code_line_shift(&line, row.width);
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

static void draw_line(Scene *scene, Rect row, TraceSite site, const Marker *marker, int digits) {
    Canvas *canvas = scene->canvas;
    int gutter = digits + 2;
    Rect code = {row.x + gutter, row.y, row.width - gutter, 1};
    draw_code(scene, code, site, marker);
    canvas_printf(canvas, row.x + 1, row.y, digits, PLAIN(ROLE_BORDER), "%*u", digits, site.line);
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
    scene_add_item(scene, row, site.line - 1, (ViewTarget){.site = site});
}

void panel_source(Scene *scene, Rect area) {
    Marker marker = find_marker(scene);
    TraceString file = marker.site.file;
    if (!file) {
        scene_put_empty(scene, area, "no source yet");
        return;
    }
    const Notes *notes = scene->settings->notes;
    int64_t count = notes ? notes_source_line_count(notes, file)
                          : timeline_source_line_count(scene->timeline, file);
    int64_t current = (int64_t)marker.site.line - 1;
    int64_t first =
        scene_scroll(scene, count, area.height, page_start(current, area.height), current);
    scene->map.source = marker.site;
    int digits = MAX(snprintf(NULL, 0, "%u", (unsigned)count), 2);
    for (int y = 0; y < area.height && first + y < count; y++)
        draw_line(scene, (Rect){area.x, area.y + y, area.width, 1},
                  (TraceSite){file, (uint32_t)(first + y + 1), 1}, &marker, digits);

    const TraceEvent *begin = timeline_begin(scene->timeline);
    if (!begin || begin->site.file != file)
        scene_put_remark(
            scene, true, PLAIN(ROLE_TEXT), "%s",
            scene_path_end(timeline_string(scene->timeline, file), area.width - TITLE_COLS));
    scene_put_overflow(scene, first, count - first - area.height);
}
