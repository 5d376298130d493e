/* The panels stand in up to three bands: the program, the loop, and, given room, the history.
 * A lesson that has not come to the ring has few panels, and gives the source the full height. */
#include "ui/scene/layout.h"

#include "playback/steps.h"

#include <sys/param.h>

enum {
    SENTENCE_ROWS = 2,
    MIN_PROGRAM_ROWS = 6,
    GOOD_PROGRAM_ROWS = 11,
    MIN_LOOP_ROWS = 8,
    FULL_LOOP_ROWS = 10, /* every lane has a row */
    MAX_LOOP_ROWS = 17,
    MIN_HISTORY_ROWS = 7,
    BODY_ROWS_FOR_HISTORY = 30,
    COLUMNS_FOR_VARIABLES = 116,
    MICROTASK_ROWS = 4,
    ONE_LANE_ROWS = 3,
    MIN_STACK_ROWS = 5,
    MAX_BAND_PANELS = 4,
};

#define QUEUE_PANELS (PANEL_BIT(PANEL_MICROTASKS) | PANEL_BIT(PANEL_MACROTASKS))
#define HISTORY_PANELS (PANEL_BIT(PANEL_LOG) | PANEL_BIT(PANEL_TIMELINE))
#define ALL_PANELS (PANEL_BIT(PANEL_COUNT) - PANEL_BIT(PANEL_SOURCE))

/* Panels side by side. Those with a width of 0 share what the others leave. */
typedef struct {
    PanelId panels[MAX_BAND_PANELS];
    int widths[MAX_BAND_PANELS];
    int count;
} Band;

static bool has(PanelSet panels, PanelId panel) {
    return panels & PANEL_BIT(panel);
}

static void add(Band *band, bool wanted, PanelId panel, int width) {
    if (wanted) {
        band->panels[band->count] = panel;
        band->widths[band->count++] = width;
    }
}

static void place(Layout *layout, const Band *band, Rect area) {
    int spare = area.width;
    int sharers = 0;
    for (int i = 0; i < band->count; i++) {
        spare -= band->widths[i];
        sharers += !band->widths[i];
    }
    int x = area.x;
    for (int i = 0; i < band->count; i++) {
        int width = band->widths[i] ? band->widths[i] : spare / MAX(sharers, 1);
        if (i == band->count - 1)
            width = area.x + area.width - x;
        layout->panels[band->panels[i]] = (Rect){x, area.y, width, area.height};
        x += width;
    }
}

/* The two queue panels were placed as one. Where rows are short they share a border. */
static void split_queues(Layout *layout, PanelSet panels) {
    Rect *micro = &layout->panels[PANEL_MICROTASKS];
    Rect *macro = &layout->panels[PANEL_MACROTASKS];
    Rect both = *macro;
    if (!has(panels, PANEL_MICROTASKS) || !both.width)
        return;
    *micro = both;
    if (!has(panels, PANEL_MACROTASKS)) {
        *macro = (Rect){0};
        return;
    }
    int shared = both.height <= FULL_LOOP_ROWS;
    micro->height = both.height >= FULL_LOOP_ROWS + 3 ? MICROTASK_ROWS + 2 : MICROTASK_ROWS;
    macro->y += micro->height - shared;
    macro->height -= micro->height - shared;
}

/* The width of Call stack, and of Web APIs. */
static int side_cols_in(int columns, bool crowded) {
    return crowded ? columns / 8 + 6 : columns / 7 + 8;
}

static int variables_cols_in(int columns) {
    return columns * 2 / 9;
}

static PanelSet panels_that_fit(Rect body, const LayoutRequest *request) {
    PanelSet panels = ALL_PANELS & ~request->spared;
    int left_cols = body.width - 2 * side_cols_in(body.width, true) - variables_cols_in(body.width);
    bool cuts_source = left_cols < request->source_cols && request->guest != PANEL_VARIABLES;
    if (body.width < COLUMNS_FOR_VARIABLES || cuts_source)
        panels &= ~PANEL_BIT(PANEL_VARIABLES);
    if (body.height < BODY_ROWS_FOR_HISTORY)
        panels &= ~HISTORY_PANELS;
    return panels;
}

static void place_early_lesson(Layout *layout, PanelSet panels) {
    Rect side = layout->body;
    int source_cols = side.width * (has(panels, PANEL_APIS) ? 21 : 24) / 40;
    layout->panels[PANEL_SOURCE] = (Rect){side.x, side.y, source_cols, side.height};
    side.x += source_cols;
    side.width -= source_cols;

    Band top = {0};
    add(&top, has(panels, PANEL_STACK), PANEL_STACK, 0);
    add(&top, has(panels, PANEL_APIS), PANEL_APIS, 0);
    Band middle = {0};
    add(&middle, panels & QUEUE_PANELS, PANEL_MACROTASKS, 0);
    add(&middle, has(panels, PANEL_VARIABLES), PANEL_VARIABLES, 0);
    int middle_rows = 0;
    if (has(panels, PANEL_VARIABLES))
        middle_rows = MAX(side.height / 2 - 1, MICROTASK_ROWS + ONE_LANE_ROWS - 1);
    else if (middle.count)
        middle_rows = ONE_LANE_ROWS + (has(panels, PANEL_MICROTASKS) ? MICROTASK_ROWS - 1 : 0) +
                      (side.height > 2 * FULL_LOOP_ROWS ? 2 : 0);
    int top_rows = top.count ? MAX((side.height - middle_rows + 1) / 2, MIN_STACK_ROWS) : 0;
    place(layout, &top, (Rect){side.x, side.y, side.width, top_rows});
    place(layout, &middle, (Rect){side.x, side.y + top_rows, side.width, middle_rows});
    layout->panels[PANEL_CONSOLE] = (Rect){side.x, side.y + top_rows + middle_rows, side.width,
                                           side.height - top_rows - middle_rows};
    split_queues(layout, panels);
}

static int history_rows_in(int rows) {
    return MAX(MIN_HISTORY_ROWS, rows / 5);
}

/* The source has first call on rows, since it is the one panel that is always full. */
static int loop_rows_in(int rows) {
    if (rows - GOOD_PROGRAM_ROWS < FULL_LOOP_ROWS)
        return MAX(rows - GOOD_PROGRAM_ROWS, MIN_LOOP_ROWS);
    return MIN(MAX(rows * 2 / 5 - 1, FULL_LOOP_ROWS), MAX_LOOP_ROWS);
}

static void place_bands(Layout *layout, const LayoutRequest *request) {
    Rect body = layout->body;
    int columns = body.width;
    PanelSet fitting = panels_that_fit(body, request);
    PanelSet panels = request->panels ? request->panels & (fitting | ~HISTORY_PANELS) : fitting;
    PanelId guest = has(panels, request->guest) ? PANEL_NONE : request->guest;
    if (guest)
        panels &= ~(QUEUE_PANELS | PANEL_BIT(PANEL_RING));

    int side = side_cols_in(columns, has(panels, PANEL_VARIABLES) && has(panels, PANEL_APIS));
    Band program = {0};
    add(&program, has(panels, PANEL_SOURCE), PANEL_SOURCE, 0);
    add(&program, has(panels, PANEL_STACK), PANEL_STACK, side);
    add(&program, has(panels, PANEL_APIS), PANEL_APIS, side);
    add(&program, has(panels, PANEL_VARIABLES), PANEL_VARIABLES, variables_cols_in(columns));

    Band loop = {0};
    add(&loop, guest, guest, 0);
    add(&loop, has(panels, PANEL_RING), PANEL_RING, columns / 5 + 12);
    add(&loop, panels & QUEUE_PANELS, PANEL_MACROTASKS, 0);
    add(&loop, has(panels, PANEL_CONSOLE), PANEL_CONSOLE, columns * 2 / 5 - 8);

    Band history = {0};
    add(&history, has(panels, PANEL_LOG), PANEL_LOG, 0);
    add(&history, has(panels, PANEL_TIMELINE), PANEL_TIMELINE, 0);

    int history_rows = history.count ? history_rows_in(body.height) : 0;
    int rows = body.height - history_rows;
    int loop_rows = loop_rows_in(rows);
    if (!loop.count || !program.count)
        loop_rows = loop.count ? rows : 0;
    place(layout, &program, (Rect){0, body.y, columns, rows - loop_rows});
    place(layout, &loop, (Rect){0, body.y + rows - loop_rows, columns, loop_rows});
    place(layout, &history, (Rect){0, body.y + rows, columns, history_rows});
    split_queues(layout, panels);
    if (has(panels, PANEL_PROMISES) && has(panels, PANEL_SOURCE)) {
        Rect *source = &layout->panels[PANEL_SOURCE];
        int height = source->height / 2;
        source->height -= height;
        layout->panels[PANEL_PROMISES] =
            (Rect){source->x, source->y + source->height, source->width, height};
    }
}

Layout layout_compute(int columns, int rows, const LayoutRequest *request) {
    if (columns < LAYOUT_MIN_COLUMNS || rows < LAYOUT_MIN_ROWS)
        return (Layout){.too_small = true};
    int hint_rows = !request->no_hints;
    int shared_rows = rows - 1 - hint_rows;
    int caption_rows = MIN(MAX(request->caption_rows, SENTENCE_ROWS),
                           shared_rows - MIN_PROGRAM_ROWS - MIN_LOOP_ROWS);
    Layout layout = {
        .status = {0, 0, columns, 1},
        .body = {0, 1, columns, shared_rows - caption_rows},
        .caption = {0, 1 + shared_rows - caption_rows, columns, caption_rows},
        .hints = {0, rows - hint_rows, columns, hint_rows},
    };
    if (request->zoomed)
        layout.panels[request->zoomed] = layout.body;
    else if (request->panels && !has(request->panels, PANEL_RING) && !request->guest)
        place_early_lesson(&layout, request->panels);
    else
        place_bands(&layout, request);
    return layout;
}

unsigned layout_step_options(PanelSet panels) {
    unsigned options = panels && !has(panels, PANEL_PROMISES) ? STEPS_NO_PROMISES : 0;
    if (!panels || has(panels, PANEL_RING))
        return options;
    return options | STEPS_NO_PHASES | (has(panels, PANEL_MICROTASKS) ? 0 : STEPS_NO_DRAINS);
}
