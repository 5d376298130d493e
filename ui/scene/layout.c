/* There are a few plans for the panels, all alike in what lies to the left of and above what. Each
 * is tried with the needs of the trace, and the one that hides least and wastes least is taken. */
#include "ui/scene/layout.h"

#include "base/mem.h"
#include "playback/steps.h"
#include "ui/scene/tiling.h"

#include <math.h>
#include <sys/param.h>

enum {
    SENTENCE_ROWS = 2,
    /* A plan is chosen for a caption of this height at most, so that a long card does not move the
     * panels about. */
    STEADY_CAPTION_ROWS = 4,
    /* A card may squeeze the panels this far before it lies over them. */
    MIN_BODY_ROWS = 14,
    BORDER = 2,
    TITLE_MARGIN_COLS = 3,
    /* Source beyond this many rows is welcome, but no reason to squeeze anything. */
    ENOUGH_SOURCE_ROWS = 11,
    /* But a script this short is meant to be seen at a glance. */
    SHORT_SOURCE_ROWS = 15,
    WHOLE_SOURCE_ROWS = 44,
    NARROW_SOURCE_COLS = 46,
    ENOUGH_SOURCE_COLS = 66,
    /* Below this, Steps and Timeline would only take rows from what they describe. */
    BODY_ROWS_FOR_HISTORY = 28,
    COLUMNS_FOR_VARIABLES = 110,
    /* A lesson's few panels in a large window leave the rest of it blank, but fill a small one. */
    FILLED_COLS = 120,
    FILLED_ROWS = 20,
};

#define QUEUE_PANELS (PANEL_BIT(PANEL_MICROTASKS) | PANEL_BIT(PANEL_MACROTASKS))
#define HISTORY_PANELS (PANEL_BIT(PANEL_LOG) | PANEL_BIT(PANEL_TIMELINE))
#define ALL_PANELS (PANEL_BIT(PANEL_COUNT) - PANEL_BIT(PANEL_SOURCE))

/* Earlier ones win a close contest. The two queue panels are placed as one, Q. */
#define OVER_HISTORY(plan) "[" plan " (L T)]", "[" plan " T L]"
// clang-format off
static const char *const PLANS[] = {
    OVER_HISTORY("(S K A V) (R Q P [G C])"),
    OVER_HISTORY("(S K A) (R Q [P V] [G C])"),
    OVER_HISTORY("(S [(K A V) (R Q P [G C])])"),
    OVER_HISTORY("(S K A) (P V) (R Q [G C])"),
    OVER_HISTORY("(S [(K A) (P V)]) (R Q [G C])"),
    OVER_HISTORY("([S (P V)] K A) (R Q [G C])"),
    OVER_HISTORY("(S [K A V]) (R Q [P (G C)])"),
    OVER_HISTORY("(S [K P V]) (R [A Q] [G C])"),
    OVER_HISTORY("S (K A P V) (R Q [G C])"),
    OVER_HISTORY("(S [(K A) (Q V) (R P) (G C)])"),
    OVER_HISTORY("(S [(K A V) (R Q) (P G C)])"),
    "([S L] [(K A V) (R Q) (P G C) T])",
    "(S [(K A V) (R Q) (P G C) T L])",
    OVER_HISTORY("(S [(K A) (G V)]) (R Q [P C])"),
    OVER_HISTORY("(S K [A G] V) (R Q [P C])"),
};
// clang-format on

static const struct {
    char letter;
    Extent least;   /* inside the border */
    Extent typical; /* likewise: for a trace that has yet to show what it needs */
    double weight;  /* how much it matters that it has enough */
} RULES[PANEL_COUNT] = {
    [PANEL_SOURCE] = {'S', {34, 3}, {66, 20}, 9},  [PANEL_STACK] = {'K', {15, 3}, {22, 7}, 4},
    [PANEL_APIS] = {'A', {15, 1}, {26, 6}, 4},     [PANEL_VARIABLES] = {'V', {18, 3}, {26, 6}, 0.6},
    [PANEL_PROMISES] = {'P', {20, 2}, {44, 6}, 7}, [PANEL_RING] = {'R', {26, 5}, {26, 6}, 1},
    [PANEL_MICROTASKS] = {0, {20, 1}, {34, 2}, 0}, [PANEL_MACROTASKS] = {'Q', {20, 1}, {34, 3}, 4},
    [PANEL_PAGE] = {'G', {15, 1}, {26, 4}, 5},     [PANEL_CONSOLE] = {'C', {15, 2}, {30, 6}, 3},
    [PANEL_LOG] = {'L', {40, 3}, {60, 4}, 0.7},    [PANEL_TIMELINE] = {'T', {40, 2}, {60, 4}, 0.7},
};

/* Against the weights above: the cost of a screen that is all empty boxes, of falling short of the
 * whole rather than of enough, of a small script that has to scroll or wrap, and of each place down
 * the list of plans. */
static const double WASTE_COST = 7;
static const double WHOLE_SHARE = 0.3;
static const double SMALL_SOURCE_COST = 2;
static const double PLAN_COST = 0.025;

typedef struct {
    const char *plan;
    PanelSet panels;
    TilingBox boxes[PANEL_COUNT]; /* those not shown have no letter */
} Trial;

const char *layout_panel_title(PanelId panel) {
    static const char *const titles[PANEL_COUNT] = {
        [PANEL_SOURCE] = NC_("panel", "Source"),
        [PANEL_STACK] = NC_("panel", "Call stack"),
        [PANEL_APIS] = NC_("panel", "Web APIs"),
        [PANEL_VARIABLES] = NC_("panel", "Variables"),
        [PANEL_PROMISES] = NC_("panel", "Promises"),
        [PANEL_RING] = NC_("panel", "Phase ring"),
        [PANEL_MICROTASKS] = NC_("panel", "Microtasks"),
        [PANEL_MACROTASKS] = NC_("panel", "Macrotasks"),
        [PANEL_PAGE] = NC_("panel", "Page"),
        [PANEL_CONSOLE] = NC_("panel", "Console"),
        [PANEL_LOG] = NC_("panel", "Steps"),
        [PANEL_TIMELINE] = NC_("panel", "Timeline"),
    };
    return _(titles[panel]);
}

/* A title is never cut. */
static Extent least_of(PanelId panel) {
    return layout_larger(RULES[panel].least,
                         (Extent){canvas_cols(layout_panel_title(panel)) + TITLE_MARGIN_COLS, 0});
}

static bool has(PanelSet panels, PanelId panel) {
    return panels & PANEL_BIT(panel);
}

Extent layout_larger(Extent a, Extent b) {
    return (Extent){MAX(a.cols, b.cols), MAX(a.rows, b.rows)};
}

static PanelNeed need_of(const LayoutNeeds *needs, PanelId panel) {
    PanelNeed need = needs ? needs->panels[panel] : (PanelNeed){0};
    if (!needs || (needs->goes_on && (panel != PANEL_SOURCE || !needs->is_only_file)))
        need.enough = layout_larger(need.enough, RULES[panel].typical);
    need.enough = layout_larger(need.enough, least_of(panel));
    need.whole = layout_larger(need.whole, need.enough);
    return need;
}

static TilingBox box_of(const LayoutNeeds *needs, PanelId panel) {
    PanelNeed need = need_of(needs, panel);
    Extent least = least_of(panel);
    return (TilingBox){
        .letter = RULES[panel].letter,
        .cols = {{least.cols + BORDER, need.enough.cols + BORDER, need.whole.cols + BORDER},
                 .greed = panel != PANEL_RING},
        .rows = {{least.rows + BORDER, need.enough.rows + BORDER, need.whole.rows + BORDER},
                 .greed = panel == PANEL_LOG},
    };
}

/* One above the other, with a border between them. */
static TilingBox queues_box(const LayoutNeeds *needs, PanelSet panels) {
    TilingBox both =
        box_of(needs, has(panels, PANEL_MACROTASKS) ? PANEL_MACROTASKS : PANEL_MICROTASKS);
    both.letter = RULES[PANEL_MACROTASKS].letter;
    TilingBox micro = box_of(needs, PANEL_MICROTASKS);
    for (int level = 0; (panels & QUEUE_PANELS) == QUEUE_PANELS && level < TILING_LEVEL_COUNT;
         level++) {
        both.cols.at[level] = MAX(both.cols.at[level], micro.cols.at[level]);
        both.rows.at[level] += micro.rows.at[level] - 1;
    }
    return both;
}

static void split_queues(Layout *layout, const LayoutNeeds *needs, PanelSet panels) {
    Rect both = layout->panels[PANEL_MACROTASKS];
    if (!has(panels, PANEL_MICROTASKS))
        return;
    layout->panels[PANEL_MICROTASKS] = both;
    layout->panels[PANEL_MACROTASKS] = (Rect){0};
    if (!has(panels, PANEL_MACROTASKS))
        return;
    TilingBox halves[] = {box_of(needs, PANEL_MICROTASKS), box_of(needs, PANEL_MACROTASKS)};
    halves[0].letter = 'q';
    both.height++;
    tiling_share("[q Q]", halves, COUNT_OF(halves), false, both);
    layout->panels[PANEL_MICROTASKS].height = halves[0].area.height;
    layout->panels[PANEL_MACROTASKS] =
        (Rect){both.x, halves[1].area.y - 1, both.width, halves[1].area.height};
}

/* About how many rows the source takes in a panel this wide. */
static int source_rows(const LayoutNeeds *needs, int width) {
    int rows = need_of(needs, PANEL_SOURCE).whole.rows;
    int room = width - BORDER;
    for (int i = 0; needs && i < LAYOUT_MEASURED_LINES; i++)
        rows += howmany(MAX(needs->line_cols[i] - room, 0), room * 3 / 4);
    return rows;
}

/* A small source has first call on the room, if that lets it have enough. */
static bool share(Trial *trial, bool is_across, bool is_source_small, Rect body) {
    TilingBox *source = &trial->boxes[PANEL_SOURCE];
    int *levels = is_across ? source->cols.at : source->rows.at;
    int least = levels[TILING_LEAST];
    levels[TILING_LEAST] = levels[is_source_small ? TILING_ENOUGH : TILING_LEAST];
    bool fits = tiling_share(trial->plan, trial->boxes, PANEL_COUNT, is_across, body);
    levels[TILING_LEAST] = least;
    return fits || tiling_share(trial->plan, trial->boxes, PANEL_COUNT, is_across, body);
}

/* A source that lies right across is closed by the tops of the panels below it. */
static bool shares_source_border(const char *plan) {
    return plan[1] == RULES[PANEL_SOURCE].letter && plan[0] == '[';
}

/* Returns whether it fits. */
static bool run_trial(Trial *trial, const LayoutRequest *request, Rect body) {
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++)
        trial->boxes[panel] =
            has(trial->panels, panel) ? box_of(request->needs, panel) : (TilingBox){0};
    if (trial->panels & QUEUE_PANELS)
        trial->boxes[PANEL_MACROTASKS] = queues_box(request->needs, trial->panels);
    TilingBox *source = &trial->boxes[PANEL_SOURCE];
    source->cols.at[TILING_ENOUGH] = MIN(source->cols.at[TILING_ENOUGH], ENOUGH_SOURCE_COLS);
    if (!share(trial, true, source->cols.at[TILING_ENOUGH] <= NARROW_SOURCE_COLS, body))
        return false;
    int rows = source_rows(request->needs, source->area.width);
    source->rows.at[TILING_ENOUGH] =
        (rows <= SHORT_SOURCE_ROWS ? rows : ENOUGH_SOURCE_ROWS) + BORDER;
    source->rows.at[TILING_WHOLE] = MIN(rows, WHOLE_SOURCE_ROWS) + BORDER;
    source->rows.greed = rows > WHOLE_SOURCE_ROWS ? 2 : 0;
    bool shares_border = shares_source_border(trial->plan);
    body.height += shares_border;
    if (!share(trial, false, rows <= SHORT_SOURCE_ROWS, body))
        return false;
    for (PanelId panel = PANEL_SOURCE + 1; panel < PANEL_COUNT; panel++)
        trial->boxes[panel].area.y -= shares_border;
    return true;
}

static double share_of(int length, int wanted) {
    return fmin((double)(length - BORDER) / (wanted - BORDER), 1);
}

/* From 0 to 1. Half a label is worth less than half. */
static double shortfall(const TilingBox *box, TilingLevel level) {
    /* The source wraps, and its rows have counted that. */
    bool wraps = box->letter == RULES[PANEL_SOURCE].letter;
    double across = share_of(box->area.width, box->cols.at[wraps ? TILING_ENOUGH : level]);
    across = wraps ? sqrt(across) : across * sqrt(across);
    return 1 - across * share_of(box->area.height, box->rows.at[level]);
}

static double cost_of(const Trial *trial, PanelSet left_out, Rect body) {
    const TilingBox *source = &trial->boxes[PANEL_SOURCE];
    int whole_rows = source->rows.at[TILING_WHOLE];
    bool scrolls = whole_rows == source->rows.at[TILING_ENOUGH] && source->area.height < whole_rows;
    int enough_cols = source->cols.at[TILING_ENOUGH];
    bool wraps = enough_cols <= NARROW_SOURCE_COLS && source->area.width < enough_cols;
    double cost = SMALL_SOURCE_COST * (scrolls + wraps);
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++) {
        const TilingBox *box = &trial->boxes[panel];
        if (has(left_out, panel))
            cost += RULES[panel].weight * (1 + WHOLE_SHARE);
        if (!box->letter)
            continue;
        cost += RULES[panel].weight *
                (shortfall(box, TILING_ENOUGH) + WHOLE_SHARE * shortfall(box, TILING_WHOLE));
        /* The ring grows to fill its box, and the steps go on coming. */
        if (panel == PANEL_LOG || panel == PANEL_RING)
            continue;
        int used = MIN(box->area.width, box->cols.at[TILING_WHOLE]) *
                   MIN(box->area.height, box->rows.at[TILING_WHOLE]);
        cost +=
            WASTE_COST * (box->area.width * box->area.height - used) / (body.width * body.height);
    }
    return cost;
}

/* The best plan for `panels`, less any of those that are `optional`. It has none if none fits. */
static Trial choose(const LayoutRequest *request, PanelSet panels, PanelSet optional, Rect body) {
    static const PanelSet omissions[] = {
        0, PANEL_BIT(PANEL_VARIABLES), HISTORY_PANELS, PANEL_BIT(PANEL_VARIABLES) | HISTORY_PANELS,
        PANEL_BIT(PANEL_VARIABLES) | HISTORY_PANELS | PANEL_BIT(PANEL_PROMISES)};
    Trial best = {0};
    double least_cost = INFINITY;
    for (size_t i = 0; i < COUNT_OF(omissions); i++) {
        PanelSet left_out = omissions[i] & panels & optional;
        bool is_last_resort = has(left_out, PANEL_PROMISES);
        if ((i && left_out == (omissions[i - 1] & panels & optional)) ||
            (is_last_resort && best.plan))
            continue;
        for (size_t nth = 0; nth < COUNT_OF(PLANS); nth++) {
            Trial trial = {.plan = PLANS[nth], .panels = panels & ~left_out};
            if (!run_trial(&trial, request, body))
                continue;
            double cost = cost_of(&trial, left_out, body) + PLAN_COST * (double)nth;
            if (cost < least_cost) {
                best = trial;
                least_cost = cost;
            }
        }
    }
    return best;
}

static Trial choose_with_guest(const LayoutRequest *request, Rect body) {
    PanelSet panels = request->panels ? request->panels : ALL_PANELS;
    PanelSet optional = request->panels ? HISTORY_PANELS : ALL_PANELS;
    if (!request->panels)
        panels &= request->needs ? ~request->needs->idle
                                 : ~(PANEL_BIT(PANEL_PROMISES) | PANEL_BIT(PANEL_PAGE));
    if (body.height < BODY_ROWS_FOR_HISTORY)
        panels &= ~HISTORY_PANELS;
    if (body.width < COLUMNS_FOR_VARIABLES && !request->panels)
        panels &= ~PANEL_BIT(PANEL_VARIABLES);
    if (request->guest) {
        panels |= PANEL_BIT(request->guest);
        optional &= ~PANEL_BIT(request->guest);
    }
    if (request->guest && body.height < BODY_ROWS_FOR_HISTORY)
        panels &= ~(QUEUE_PANELS | PANEL_BIT(PANEL_RING));
    Trial trial = choose(request, panels, optional, body);
    return trial.plan ? trial : choose(request, panels, ~PANEL_BIT(request->guest), body);
}

static void set_caption_rows(Layout *layout, int rows) {
    int bottom = layout->hints.y;
    layout->caption = (Rect){0, bottom - rows, layout->status.width, rows};
    layout->body = (Rect){0, layout->status.height, layout->status.width,
                          layout->caption.y - layout->status.height};
}

bool layout_is_same_request(const LayoutRequest *a, const LayoutRequest *b) {
    return a->panels == b->panels && a->guest == b->guest && a->zoomed == b->zoomed &&
           a->needs == b->needs && a->caption_rows == b->caption_rows &&
           a->no_hints == b->no_hints && a->is_inset == b->is_inset;
}

Layout layout_compute(int columns, int rows, const LayoutRequest *request) {
    if (!request->is_inset && (columns < LAYOUT_MIN_COLUMNS || rows < LAYOUT_MIN_ROWS))
        return (Layout){.too_small = true};
    int hint_rows = !request->no_hints;
    Layout layout = {.status = {0, 0, columns, !request->is_inset},
                     .hints = {0, rows - hint_rows, columns, hint_rows}};
    int shared_rows = rows - layout.status.height - hint_rows;
    int caption_rows = MIN(MAX(request->caption_rows, SENTENCE_ROWS), shared_rows - MIN_BODY_ROWS);
    set_caption_rows(&layout,
                     request->zoomed ? caption_rows : MIN(caption_rows, STEADY_CAPTION_ROWS));
    if (request->zoomed) {
        layout.panels[request->zoomed] = layout.body;
        return layout;
    }
    Trial trial = choose_with_guest(request, layout.body);
    if (!trial.plan)
        return (Layout){.too_small = true};
    TilingWish cols_wish = tiling_wish(trial.plan, trial.boxes, PANEL_COUNT, true);
    TilingWish rows_wish = tiling_wish(trial.plan, trial.boxes, PANEL_COUNT, false);
    set_caption_rows(&layout, MIN(caption_rows, shared_rows - rows_wish.at[TILING_LEAST]));
    Rect area = layout.body;
    if (request->panels && !rows_wish.greed) {
        area.width = MIN(area.width, MAX(cols_wish.at[TILING_WHOLE], FILLED_COLS));
        area.height = MIN(area.height, MAX(rows_wish.at[TILING_WHOLE], FILLED_ROWS));
        set_caption_rows(&layout, shared_rows - area.height);
    }
    run_trial(&trial, request, area);
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++)
        layout.panels[panel] = trial.boxes[panel].letter ? trial.boxes[panel].area : (Rect){0};
    split_queues(&layout, request->needs, trial.panels);
    return layout;
}

unsigned layout_step_options(PanelSet panels) {
    unsigned options = panels && !has(panels, PANEL_PROMISES) ? STEPS_NO_PROMISES : 0;
    options |= panels && !has(panels, PANEL_PAGE) ? STEPS_NO_PAGE : 0;
    if (!panels || has(panels, PANEL_RING))
        return options;
    return options | STEPS_NO_PHASES | (has(panels, PANEL_MICROTASKS) ? 0 : STEPS_NO_DRAINS);
}
