/* The phases, clockwise on a ring, with the microtask drain at its centre: it belongs to no phase
 * and follows every callback of each. */
#include "ui/panels/panels.h"

#include "base/mem.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* From here on it looks round, and has the turn at its centre. */
    ROUND_ROWS = 8,
    MAX_RING_ROWS = 21,
    /* Cells are about twice as high as wide, and the labels want a little more. */
    COLUMNS_PER_ROW = 3,
    SIDE_MARGIN_COLS = 3,
    FLAT_COLS = 7,
    MAX_SWEPT_PHASES = 6,
};

typedef enum {
    TOP,
    UPPER_RIGHT,
    LOWER_RIGHT,
    BOTTOM,
    LOWER_LEFT,
    UPPER_LEFT,
    SEAT_COUNT
} Seat;

typedef struct {
    Rect area;     /* the panel's */
    Rect bounds;   /* the ring's */
    int label_row; /* how far from the top and the bottom the side labels are */
} Ring;

/* How far the ring is from its bounds, on either side, in one of its rows. */
static int inset_at(const Ring *ring, int row) {
    /* The sides are straight from one label to the next. */
    if (row >= ring->label_row && row < ring->bounds.height - ring->label_row)
        return 0;
    double height = ring->bounds.height;
    double from_centre = (row - (height - 1) / 2) / (height / 2);
    /* The top and the bottom are flat for the length of their labels. */
    double radius = ring->bounds.width / 2.0 - FLAT_COLS / 2.0;
    return (int)(radius * (1 - sqrt(1 - from_centre * from_centre)) + 0.25);
}

static void put_ornament(Canvas *canvas, int x, int y, const char *glyph) {
    canvas_fill(canvas, (Rect){x, y, 1, 1}, PLAIN(ROLE_MUTED), glyph);
}

/* Draws one glyph of the upper left quarter, and its three mirror images. */
static void put_mirrored(Canvas *canvas, const Ring *ring, int column, int row,
                         const char *const glyphs[4]) {
    Rect bounds = ring->bounds;
    for (int i = 0; i < 4; i++)
        put_ornament(canvas, i % 2 ? bounds.x + bounds.width - 1 - column : bounds.x + column,
                     i / 2 ? bounds.y + bounds.height - 1 - row : bounds.y + row, glyphs[i]);
}

static void draw_outline(Canvas *canvas, const Ring *ring) {
    static const char *const outer[] = {"╭", "╮", "╰", "╯"};
    static const char *const inner[] = {"╯", "╰", "╮", "╭"};
    static const char *const across[] = {"─", "─", "─", "─"};
    static const char *const down[] = {"│", "│", "│", "│"};
    for (int row = 0; row < (ring->bounds.height + 1) / 2; row++) {
        int inset = inset_at(ring, row);
        int above = row ? inset_at(ring, row - 1) : ring->bounds.width / 2 + 1;
        bool middle = 2 * row + 1 == ring->bounds.height;
        if (inset == above || middle) {
            put_mirrored(canvas, ring, above, row, down);
            continue;
        }
        put_mirrored(canvas, ring, inset, row, outer);
        for (int column = inset + 1; column < above; column++)
            put_mirrored(canvas, ring, column, row, across);
        if (row)
            put_mirrored(canvas, ring, above, row, inner);
    }
}

static int put_centred(Scene *scene, const Ring *ring, int centre, int y, Style style,
                       const char *text) {
    int width = (int)text_width(text, strlen(text)) + 2;
    int x = MAX(MIN(centre - width / 2, ring->area.x + ring->area.width - width), ring->area.x);
    canvas_printf(scene->canvas, x, y, width, style, " %s ", text);
    /* Underlining the padding would look like a stray line. */
    if (!(style.flags & STYLE_REVERSE)) {
        canvas_restyle(scene->canvas, (Rect){x, y, 1, 1}, PLAIN(ROLE_TEXT));
        canvas_restyle(scene->canvas, (Rect){x + width - 1, y, 1, 1}, PLAIN(ROLE_TEXT));
    }
    return width;
}

/* The column of the ring's edge in a row. */
static int edge_x(const Ring *ring, int row, bool right) {
    int inset = inset_at(ring, row);
    return right ? ring->bounds.x + ring->bounds.width - 1 - inset : ring->bounds.x + inset;
}

static void draw_seat(Scene *scene, const Ring *ring, Seat seat, const char *label, Style style) {
    Rect bounds = ring->bounds;
    int centre = bounds.x + bounds.width / 2;
    if (seat == TOP || seat == BOTTOM) {
        int y = seat == TOP ? bounds.y : bounds.y + bounds.height - 1;
        int width = put_centred(scene, ring, centre, y, style, label);
        put_ornament(scene->canvas, centre - width / 2 + (seat == TOP ? -1 : width), y,
                     seat == TOP ? "▶" : "◀");
        return;
    }
    bool right = seat == UPPER_RIGHT || seat == LOWER_RIGHT;
    bool upper = seat == UPPER_RIGHT || seat == UPPER_LEFT;
    int row = upper ? ring->label_row : bounds.height - 1 - ring->label_row;
    put_centred(scene, ring, edge_x(ring, row, right), bounds.y + row, style, label);
    /* One arrow on each side, on the straight stretch between its two labels. */
    if (upper != right) {
        int arrow_row = right ? row - 1 : row + 1;
        put_ornament(scene->canvas, edge_x(ring, arrow_row, right), bounds.y + arrow_row,
                     right ? "▼" : "▲");
    }
}

/* While a phase step moves, the light sweeps through the empty phases that it folds. */
static TracePhase lit_phase(const Scene *scene) {
    if (scene->step.type != TRACE_PHASE || scene->settings->motion <= 0)
        return scene->state->phase;
    TracePhase swept[MAX_SWEPT_PHASES] = {scene->state->phase};
    int count = 1;
    uint32_t from = steps_get(scene->steps, scene->number - 1).position;
    for (uint32_t at = scene->step.event; at-- > from && count < MAX_SWEPT_PHASES;) {
        TraceEvent event = timeline_event(scene->timeline, at);
        if (event.type == TRACE_PHASE)
            swept[count++] = event.phase;
    }
    return swept[MIN((int)(scene->settings->motion * count), count - 1)];
}

static void draw_centre(Scene *scene, const Ring *ring) {
    const State *state = scene->state;
    int x = ring->bounds.x + ring->bounds.width / 2;
    int y = ring->bounds.y + (ring->bounds.height - 1) / 2;
    put_centred(scene, ring, x, y, state->draining ? LIT(ROLE_PROMISE) : PLAIN(ROLE_MUTED),
                state->draining ? _("● drain") : _("○ drain"));

    Buf text = {0};
    if (state->finished && timeline_is_cut(scene->timeline))
        buf_puts(&text, C_("loop", "cut off"));
    else if (state->finished || state->phase == PHASE_EXIT)
        buf_puts(&text, C_("loop", "stopped"));
    else if (scene->step.type == TRACE_CLOCK && scene->event.reason == REASON_SLEEP)
        buf_puts(&text, C_("loop", "asleep"));
    else if (state->phase <= PHASE_MAIN)
        buf_puts(&text, state->running_count && !state->draining ? _("main script")
                                                                 : C_("loop", "no turn yet"));
    else
        lang_add(&text, _("turn {number}"), {"number", NUMBER(state->turn)});
    Style style = state->phase > PHASE_MAIN ? BOLD(ROLE_TEXT) : PLAIN(ROLE_MUTED);
    if (y + 1 < ring->bounds.y + ring->bounds.height - 1 - ring->label_row)
        put_centred(scene, ring, x, y + 1, style, text.data);
    else
        scene_put_remark(scene, true, style, "%s", text.data);
    buf_done(&text);
}

/* Node's phases go by the names that its docs give them in every language. */
static const char *name_phase(TracePhase phase) {
    static const char *const names[PHASE_COUNT] = {[PHASE_IDLE] = "idle/prepare",
                                                   [PHASE_TASK] = NC_("phase", "task"),
                                                   [PHASE_RENDER] = NC_("phase", "render")};
    return names[phase] ? _(names[phase]) : trace_phase_word(phase);
}

PanelNeed panel_ring_need(Scene *scene) {
    (void)scene;
    return (PanelNeed){.whole = {ROUND_ROWS * COLUMNS_PER_ROW + 2 * SIDE_MARGIN_COLS, ROUND_ROWS}};
}

void panel_ring(Scene *scene, Rect area) {
    static const TracePhase node[SEAT_COUNT] = {PHASE_TIMERS, PHASE_PENDING, PHASE_IDLE,
                                                PHASE_POLL,   PHASE_CHECK,   PHASE_CLOSE};
    static const TracePhase browser[SEAT_COUNT] = {[TOP] = PHASE_TASK, [BOTTOM] = PHASE_RENDER};
    int height = MIN(area.height, MAX_RING_ROWS);
    int width = MIN(area.width - 2 * SIDE_MARGIN_COLS, MAX(height, 7) * COLUMNS_PER_ROW);
    Ring ring = {
        .area = area,
        .bounds = {area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width,
                   height},
        .label_row = (height - 1) / 3,
    };
    draw_outline(scene->canvas, &ring);

    const TracePhase *phases = scene->host == HOST_BROWSER ? browser : node;
    TracePhase lit = scene->state->finished ? PHASE_NONE : lit_phase(scene);
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        TracePhase phase = phases[seat];
        if (!phase)
            continue;
        Role role = theme_phase_role(phase);
        Style style = PLAIN(role);
        if (phase == lit)
            style =
                scene->state->draining ? (Style){role, STYLE_BOLD | STYLE_UNDERLINE} : LIT(role);
        Buf label = {0};
        bool marked = phase == lit && scene->state->draining;
        buf_printf(&label, marked ? "[%s]" : "%s", name_phase(phase));
        draw_seat(scene, &ring, seat, label.data, style);
        buf_done(&label);
    }
    draw_centre(scene, &ring);
}
