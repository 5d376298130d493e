#include "ui/view/view.h"

#include "base/mem.h"
#include "base/text.h"
#include "playback/promise_news.h"
#include "ui/panels/panels.h"
#include "ui/view/needs.h"
#include "words/promise_label.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MIN_ERROR_ROWS = 8
};

struct View {
    Cursor *cursor;
    Needs needs;
    /* Finding a layout takes longer than drawing in it. */
    Layout layout;
    LayoutRequest laid_out; /* its `needs` is NULL if the layout is out of date */
    int columns, rows;
    Scene scene;
};

static void (*const painters[PANEL_COUNT])(Scene *scene, Rect area) = {
    [PANEL_SOURCE] = panel_source,
    [PANEL_STACK] = panel_stack,
    [PANEL_APIS] = panel_apis,
    [PANEL_VARIABLES] = panel_variables,
    [PANEL_PROMISES] = panel_promises,
    [PANEL_RING] = panel_ring,
    [PANEL_MICROTASKS] = panel_microtasks,
    [PANEL_MACROTASKS] = panel_macrotasks,
    [PANEL_PAGE] = panel_page,
    [PANEL_CONSOLE] = panel_console,
    [PANEL_LOG] = panel_log,
    [PANEL_TIMELINE] = panel_timeline,
};

View *view_new(const Steps *steps) {
    const Timeline *timeline = steps_timeline(steps);
    View *view = mem_alloc(1, sizeof *view);
    view->cursor = cursor_new(timeline);
    view->scene = (Scene){.timeline = timeline,
                          .steps = steps,
                          .needs = &view->needs.needs,
                          .cursor = view->cursor,
                          .syntax = syntax_new(timeline),
                          .console = console_lines_new(timeline)};
    return view;
}

void view_free(View *view) {
    if (!view)
        return;
    cursor_free(view->cursor);
    syntax_free(view->scene.syntax);
    console_lines_free(view->scene.console);
    buf_done(&view->scene.text);
    free(view->scene.items);
    free(view);
}

void view_set_steps(View *view, const Steps *steps) {
    view->scene.steps = steps;
    view->needs = (Needs){0};
    view->laid_out.needs = NULL;
}

const State *view_state(View *view, uint32_t step) {
    Step place = steps_get(view->scene.steps, step);
    return cursor_seek_with(view->cursor, place.position, place.asides);
}

uint32_t view_prepare_to(View *view, uint32_t position, uint32_t max_events) {
    uint64_t most = (uint64_t)cursor_prepare(view->cursor, 0)->position + max_events;
    const State *reached = cursor_prepare(view->cursor, (uint32_t)MIN(position, most));
    console_lines_count(view->scene.console, reached->console_count);
    return reached->position;
}

void view_prepare(View *view) {
    const Steps *steps = view->scene.steps;
    view_prepare_to(view, steps_get(steps, steps_last(steps)).position, TIMELINE_NEVER);
}

const char *view_panel_title(PanelId panel) {
    return layout_panel_title(panel);
}

void view_draw_panel(Scene *scene, PanelId panel, Rect frame) {
    scene->panel = panel;
    scene->frame = frame;
    if (frame.width)
        painters[panel](scene, rect_inset(frame, 1, 1));
}

static void draw_frame(Scene *scene, PanelId panel) {
    bool focused = scene->settings->focus == panel;
    Rect frame = scene->map.layout.panels[panel];
    Style style = focused ? BOLD(ROLE_ACCENT) : PLAIN(ROLE_BORDER);
    canvas_box(scene->canvas, frame, style, view_panel_title(panel));
    if (focused)
        canvas_text(scene->canvas, frame.x + 1, frame.y, 1, style, "▶");
}

/* Where the panel's lower corners have become the upper ones of another. */
static void join_frames(Scene *scene, PanelId panel) {
    Rect frame = scene->map.layout.panels[panel];
    int y = frame.y + frame.height - 1;
    if (!frame.width || canvas_cell(scene->canvas, frame.x, y)->code != U'╭')
        return;
    int right = frame.x + frame.width - 1;
    canvas_text(scene->canvas, frame.x, y, 1, canvas_cell(scene->canvas, frame.x, y)->style, "├");
    canvas_text(scene->canvas, right, y, 1, canvas_cell(scene->canvas, right, y)->style, "┤");
}

/* The frames come first, because panels may share a border. */
static void draw_frames(Scene *scene) {
    const Rect *frames = scene->map.layout.panels;
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++)
        if (frames[panel].width)
            draw_frame(scene, panel);
    join_frames(scene, PANEL_SOURCE);
    join_frames(scene, PANEL_MICROTASKS);
}

/* The step's task flies from where it was to where it lands. */
static void draw_flight(Scene *scene) {
    ScenePoint from = scene->departure;
    ScenePoint to = scene->arrival;
    double left = scene->settings->motion;
    if (left <= 0 || !to.known)
        return;
    if (!from.known)
        from = to;
    left = left * left * (3 - 2 * left); /* it starts and lands gently */
    int x = to.x + (int)lround((from.x - to.x) * left);
    int y = to.y + (int)lround((from.y - to.y) * left);
    Role role = ROLE_PROMISE;
    if (scene->news.type == TRACE_SUBSCRIBE) {
        buf_truncate(&scene->text, 0);
        label_add_waiter(&scene->text, scene->timeline, scene->news.subscription,
                         steps_horizon(scene->step));
    } else {
        role = scene_task_style(scene, scene->event.task, false).role;
        scene_label(scene, scene->event.task);
    }
    canvas_printf(scene->canvas, x - 1, y, scene->canvas->columns / 4, LIT(role), " %s ",
                  buf_text(&scene->text));
}

static const char *error_title(TraceReason reason) {
    switch (reason) {
    case REASON_SYNTAX: /* or an import that is not found */
        return _("The script does not load");
    case REASON_UNSUPPORTED:
        return _("Not available here");
    case REASON_REJECTION:
        return _("Unhandled rejection");
    default:
        return _("Uncaught error");
    }
}

static void draw_error(Scene *scene) {
    TimelineText error;
    const char *title = view_find_error(scene, &error);
    Rect body = scene->map.layout.body;
    Rect below = scene->map.layout.panels[PANEL_CONSOLE];
    if (!title || scene->settings->focus || !below.width || scene->settings->layout.zoomed)
        return;
    int height = MAX(below.height, MIN_ERROR_ROWS);
    Rect card = {body.x, below.y + below.height - height, body.width, height};
    Rect inside = rect_inset(canvas_box(scene->canvas, card, PLAIN(ROLE_ERROR), title), 1, 0);
    Buf text = {0};
    text_add_safe_lines(&text, error.text, MIN(error.len, (size_t)card.width * card.height));
    canvas_wrap(scene->canvas, inside, PLAIN(ROLE_TEXT), buf_text(&text));
    buf_done(&text);
}

/* The console is too narrow for an error's code and caret, so its own step shows it on a card. So
 * does the end of a test whose message has more lines than the sentence quotes. */
const char *view_find_error(const Scene *scene, TimelineText *text) {
    const TraceEvent *error = &scene->event;
    *text = (TimelineText){error->text, error->text_len};
    if (error->type == TRACE_ERROR && !error->caught)
        return error_title(error->reason);
    if (scene->step.type != STEP_PART_END)
        return NULL;
    const TimelinePart *part = timeline_part(scene->timeline, steps_part(scene->steps));
    *text = part->message;
    if (part->verdict == VERDICT_FAILED && part->message.len &&
        memchr(part->message.text, '\n', part->message.len - 1))
        return C_("test", "Failed");
    return NULL;
}

void view_draw_too_small(Canvas *canvas) {
    Buf text = {0};
    lang_add(&text,
             _("The window is too small.\nIt is {columns}×{rows}, and needs "
               "{least_columns}×{least_rows}.\nEnlarge it, or press q to quit."),
             {"columns", NUMBER(canvas->columns)}, {"rows", NUMBER(canvas->rows)},
             {"least_columns", NUMBER(LAYOUT_MIN_COLUMNS)},
             {"least_rows", NUMBER(LAYOUT_MIN_ROWS)});
    canvas_wrap(canvas, (Rect){0, 0, canvas->columns, canvas->rows}, PLAIN(ROLE_TEXT), text.data);
    buf_done(&text);
}

static void turn_to(void *context, uint32_t number) {
    View *view = context;
    Scene *scene = &view->scene;
    const TraceEvent *begin = timeline_begin(scene->timeline);
    scene->number = number;
    scene->step = steps_get(scene->steps, number);
    scene->event = steps_event(scene->steps, number);
    scene->news = promise_news_of(scene->steps, number);
    scene->state = view_state(view, number);
    scene->host = begin ? begin->host : HOST_BUILTIN;
    scene->time_us = scene->state->time_us;
    if (steps_part(scene->steps) || trace_type_is_of_page(scene->event.type))
        scene->time_us = steps_time_us(scene->steps, scene->step);
}

static void lay_out(View *view, const Canvas *canvas, LayoutRequest request) {
    request.needs = &view->needs.needs;
    if (canvas->columns == view->columns && canvas->rows == view->rows &&
        layout_is_same_request(&request, &view->laid_out))
        return;
    view->columns = canvas->columns;
    view->rows = canvas->rows;
    view->laid_out = request;
    view->layout = layout_compute(canvas->columns, canvas->rows, &request);
}

Scene *view_scene(View *view, Canvas *canvas, uint32_t step, const ViewSettings *settings) {
    Scene *scene = &view->scene;
    scene->canvas = canvas;
    scene->settings = settings;
    /* Playing may begin before the trace has come. */
    bool may_move = !settings->is_playing || step <= 1 || !view->needs.needs.file;
    if (may_move && needs_update(&view->needs, scene, turn_to, view))
        view->laid_out.needs = NULL;
    turn_to(view, step);
    if (scene->step.type == TRACE_CLOCK)
        scene->time_us -= (int64_t)((double)scene->event.delay_us * settings->motion);
    scene->departure = scene->arrival = (ScenePoint){0};
    lay_out(view, canvas, settings->layout);
    scene->map = (ViewMap){.layout = view->layout, .selected = VIEW_NO_ITEM};
    return scene;
}

const ViewMap *view_draw(View *view, Canvas *canvas, uint32_t step, const ViewSettings *settings) {
    canvas_reset(canvas, canvas->columns, canvas->rows);
    Scene *scene = view_scene(view, canvas, step, settings);
    const Layout *layout = &scene->map.layout;
    if (layout->too_small) {
        view_draw_too_small(canvas);
        return &scene->map;
    }
    draw_frames(scene);
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++)
        view_draw_panel(scene, panel, layout->panels[panel]);
    draw_flight(scene);
    draw_error(scene);
    if (layout->status.height)
        panel_status(scene, layout->status);
    if (!settings->is_terminal || scene->step.type == TRACE_FINISH)
        panel_sentence(scene, layout->caption);
    if (settings->hints && layout->hints.height)
        canvas_hints(canvas, 1, layout->hints.y, layout->hints.width - 2, settings->hints);
    return &scene->map;
}
