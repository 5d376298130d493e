#include "ui/export/readout.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "ui/draw/transcript.h"
#include "ui/export/listing.h"
#include "ui/panels/panels.h"
#include "ui/view/view.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    /* The room that a panel is drawn in. It counts what does not fit, as in a terminal. */
    ROOM_COLS = 300,
    ROOM_ROWS = 48,
    /* A long queue soon comes to the count of the rest, which is what there is to see. */
    LANE_COLS = 70,
    /* The border, and the blank that panels leave inside it. */
    EDGE_COLS = 2,
    /* No panel leaves such a gap but before what it sets against its right edge. */
    STRETCH_COLS = 60,
    AT_RIGHT = -1,
    NO_LIST = -1,
    CONSOLE_COLS = 4000,
    /* Once the page has this many lines of output, each step adds only its last few. */
    CONSOLE_LINES = 10000,
    CONSOLE_LINES_A_STEP = 10,
};

/* The page's style sheet knows the panels by these. */
static const char *const NAMES[PANEL_COUNT] = {
    [PANEL_SOURCE] = "source",         [PANEL_STACK] = "stack",           [PANEL_APIS] = "apis",
    [PANEL_VARIABLES] = "variables",   [PANEL_PROMISES] = "promises",     [PANEL_RING] = "ring",
    [PANEL_MICROTASKS] = "microtasks", [PANEL_MACROTASKS] = "macrotasks", [PANEL_PAGE] = "page",
    [PANEL_CONSOLE] = "console",
};

/* The step at which a panel has most to show. */
typedef struct {
    size_t rows, bytes;
    uint32_t step;
} Peak;

/* Output only grows, so each step's list goes on from that of the lines which can no longer change.
 * A line can while it is new, which shows, or the last, which more may be written to. */
typedef struct {
    json_int_t settled;        /* a list */
    size_t count;              /* the lines so far, of which those from… */
    size_t open, skip, resume; /* …`open` on can change; from `skip` to `resume` are left out */
    size_t kept;
} Console;

struct Readout {
    Tables *tables;
    json_t *files;
    json_t *file_indexes; /* by path */
    Console console;
    PanelSet panels;
    Peak peaks[PANEL_COUNT];
    Transcript transcript;
    Canvas canvas; /* it has no cells */
};

Readout *readout_new(Tables *tables) {
    Readout *readout = mem_alloc(1, sizeof *readout);
    *readout = (Readout){.tables = tables,
                         .files = mem_check(json_array()),
                         .file_indexes = mem_check(json_object()),
                         .console.settled = NO_LIST,
                         .canvas.transcript = &readout->transcript};
    return readout;
}

Canvas *readout_canvas(Readout *readout) {
    return &readout->canvas;
}

static int gap_before(const Piece *piece) {
    return piece->area.x - piece[-1].area.x - piece[-1].area.width;
}

static bool starts_item(const Scene *scene, const Piece *piece) {
    for (size_t i = 0; i < scene->map.item_count; i++)
        if (scene->map.items[i].area.x == piece->area.x &&
            scene->map.items[i].area.y == piece->area.y)
            return true;
    return false;
}

/* Adds the piece `first` to `cell`, joined with those that run on from it. Returns the next. */
static const Piece *read_run(Readout *readout, const Scene *scene, json_t *cell, const Piece *first,
                             const Piece *end) {
    if (first->kind == PIECE_BAR) {
        json_t *percent = json_integer(lround(ceil(100 * first->share)));
        json_array_append_new(cell, tables_piece(readout->tables, percent, first->style, false));
        return first + 1;
    }
    Buf text = {0};
    const Piece *next = first;
    do
        buf_puts(&text, transcript_text(&readout->transcript, next++));
    while (next < end && next->kind == PIECE_TEXT && gap_before(next) == 0 &&
           next->style.role == first->style.role && next->style.flags == first->style.flags);
    ScenePoint arrival = scene->arrival;
    bool arrives = arrival.known && arrival.x == first->area.x && arrival.y == first->area.y;
    json_array_append_new(
        cell, tables_piece(readout->tables, json_string(text.data), first->style, arrives));
    buf_done(&text);
    return next;
}

/* Words that are one blank apart share a cell, unless the second is an item or stands for none. */
static bool starts_cell(const Readout *readout, const Scene *scene, const Piece *piece) {
    bool is_apart = readout->transcript.verbatim || piece->style.role == ROLE_BORDER;
    return gap_before(piece) > (is_apart ? 0 : 1) || piece[-1].kind == PIECE_BAR ||
           starts_item(scene, piece);
}

static bool has_item(const Scene *scene, int y) {
    for (size_t i = 0; i < scene->map.item_count; i++)
        if (scene->map.items[i].area.y == y)
            return true;
    return false;
}

static const char *kind_of_line(const Scene *scene, const Piece *first) {
    static const char *const kinds[] = {
        [PIECE_BAR] = "bar", [PIECE_REMARK] = "remark", [PIECE_EMPTY] = "empty"};
    if (first && first->kind != PIECE_TEXT)
        return kinds[first->kind];
    if (!first || has_item(scene, first->area.y))
        return "item";
    return has_item(scene, first->area.y - 1) ? "detail" : "aside";
}

/* A line is made of cells, which the page may move apart or wrap. */
static json_t *read_line(Readout *readout, const Scene *scene, const Piece *first,
                         const Piece *end) {
    json_t *line = json_pack("[s]", kind_of_line(scene, first < end ? first : NULL));
    json_t *cell = NULL;
    for (const Piece *piece = first; piece < end;) {
        int gap = piece > first ? gap_before(piece) : 0;
        if (!cell || starts_cell(readout, scene, piece)) {
            int x = piece->kind != PIECE_TEXT ? 0 : MAX(piece->area.x - EDGE_COLS, 0);
            cell = json_pack("[i]", gap > STRETCH_COLS ? AT_RIGHT : x);
            json_array_append_new(line, cell);
        } else if (gap > 0) {
            json_array_append_new(cell, tables_text(readout->tables, " ", PLAIN(ROLE_TEXT)));
        }
        piece = read_run(readout, scene, cell, piece, end);
    }
    return json_integer(tables_add(&readout->tables->lines, line));
}

static void start_drawing(Readout *readout, Scene *scene, bool verbatim) {
    transcript_clear(&readout->transcript);
    readout->transcript.verbatim = verbatim;
    scene->map.item_count = 0;
    scene->departure.known = scene->arrival.known = false;
}

static void note_size(Readout *readout, const Scene *scene, PanelId panel, size_t rows,
                      size_t bytes) {
    Peak *peak = &readout->peaks[panel];
    if (rows > peak->rows || (rows == peak->rows && bytes > peak->bytes))
        *peak = (Peak){rows, bytes, scene->number};
}

/* The ring fills whatever it is given, and a queue's lanes would all be drawn, used or not. */
static Extent room_of(const Scene *scene, PanelId panel) {
    PanelNeed need = scene->needs->panels[panel];
    if (panel == PANEL_RING)
        return need.whole;
    if (panel != PANEL_MICROTASKS && panel != PANEL_MACROTASKS)
        return (Extent){ROOM_COLS, ROOM_ROWS};
    return (Extent){LANE_COLS, MAX(scene->needs->goes_on ? need.whole.rows : need.enough.rows, 1)};
}

static json_int_t read_panel(Readout *readout, Scene *scene, PanelId panel) {
    Transcript *transcript = &readout->transcript;
    Extent room = room_of(scene, panel);
    start_drawing(readout, scene, false);
    view_draw_panel(scene, panel, (Rect){0, 0, room.cols + 2, room.rows + 2});
    transcript_sort(transcript);
    json_t *list = json_pack("[i]", NO_LIST);
    size_t rows = 0;
    for (size_t first = 0, end = 0; first < transcript->count; first = end) {
        const Piece *pieces = transcript->pieces;
        int y = pieces[first].area.y;
        for (end = first + 1; y >= 0 && end < transcript->count && pieces[end].area.y == y;)
            end++;
        rows += pieces[first].kind != PIECE_REMARK;
        json_array_append_new(list, read_line(readout, scene, &pieces[first], &pieces[end]));
    }
    note_size(readout, scene, panel, rows, transcript->texts.len);
    return tables_add(&readout->tables->lists, list);
}

/* The list of `base`, and then of the console's lines from `first` up to `end`. */
static json_int_t read_output(Readout *readout, Scene *scene, json_int_t base, size_t first,
                              size_t end) {
    const Console *console = &readout->console;
    Transcript *transcript = &readout->transcript;
    json_t *list = json_pack("[I]", base);
    for (size_t nth = first; nth < end; nth++) {
        start_drawing(readout, scene, true);
        if (nth == console->skip && nth < console->resume) {
            size_t count = console->resume - nth;
            Buf text = {0};
            lang_add(&text, P_("({count} line is left out)", "({count} lines are left out)", count),
                     {"count", NUMBER(count)});
            canvas_text(scene->canvas, 2 * EDGE_COLS, 0, CONSOLE_COLS,
                        (Style){ROLE_MUTED, STYLE_ITALIC}, text.data);
            buf_done(&text);
            nth += count - 1;
        } else {
            panel_console_line(scene, (Rect){EDGE_COLS, 0, CONSOLE_COLS, 1}, (int64_t)nth);
        }
        transcript_sort(transcript);
        json_array_append_new(list, read_line(readout, scene, transcript->pieces,
                                              transcript->pieces + transcript->count));
    }
    return tables_add(&readout->tables->lists, list);
}

static json_int_t read_console(Readout *readout, Scene *scene) {
    Console *console = &readout->console;
    size_t count = console_lines_count(scene->console, scene->state->console_count);
    if (count == 0)
        return read_panel(readout, scene, PANEL_CONSOLE);
    scene->panel = PANEL_CONSOLE;
    if (console->open + 1 < console->count) {
        console->settled =
            read_output(readout, scene, console->settled, console->open, console->count - 1);
        console->open = console->count - 1;
    }
    size_t allowed = MAX(CONSOLE_LINES - MIN(console->kept, CONSOLE_LINES), CONSOLE_LINES_A_STEP);
    size_t added = MIN(count - console->count, allowed);
    console->skip = console->count;
    console->resume = count - added;
    console->count = count;
    console->kept += added;
    note_size(readout, scene, PANEL_CONSOLE, console->kept, 0);
    return read_output(readout, scene, console->settled, console->open, count);
}

static json_t *file_index(Readout *readout, Scene *scene, TraceString file) {
    const char *path = timeline_string(scene->timeline, file);
    if (!json_object_get(readout->file_indexes, path)) {
        json_object_set_new_nocheck(readout->file_indexes, path,
                                    json_integer((json_int_t)json_array_size(readout->files)));
        json_array_append_new(readout->files, listing_new(readout->tables, scene, file));
        note_size(readout, scene, PANEL_SOURCE,
                  notes_source_line_count(scene->settings->notes, file), 0);
    }
    return json_object_get(readout->file_indexes, path);
}

/* The page has the code already, so the list has only what the panel says besides. */
static json_int_t read_source(Readout *readout, Scene *scene, json_t *step) {
    Transcript *transcript = &readout->transcript;
    start_drawing(readout, scene, false);
    TraceSite site = panel_source_marks(scene);
    if (!site.file)
        return read_panel(readout, scene, PANEL_SOURCE);
    transcript_sort(transcript);
    json_t *marks = mem_check(json_array());
    json_t *list = json_pack("[i]", NO_LIST);
    for (size_t i = 0; i < transcript->count; i++) {
        const Piece *piece = &transcript->pieces[i];
        if (piece->kind == PIECE_REMARK)
            json_array_append_new(list, read_line(readout, scene, piece, piece + 1));
        else
            json_array_append_new(
                marks, json_pack("[io]", piece->area.y,
                                 tables_text(readout->tables, transcript_text(transcript, piece),
                                             piece->style)));
    }
    json_object_set_new(step, "place",
                        json_pack("[OIIo]", file_index(readout, scene, site.file),
                                  (json_int_t)site.line, (json_int_t)site.column, marks));
    return tables_add(&readout->tables->lists, list);
}

void readout_add_step(Readout *readout, Scene *scene, PanelSet panels, json_t *step) {
    json_t *lists = mem_check(json_array());
    PanelId departure = PANEL_NONE;
    bool arrives = false;
    readout->panels = panels;
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++) {
        if (!NAMES[panel] || !(panels & PANEL_BIT(panel)))
            continue;
        json_int_t list = panel == PANEL_SOURCE    ? read_source(readout, scene, step)
                          : panel == PANEL_CONSOLE ? read_console(readout, scene)
                                                   : read_panel(readout, scene, panel);
        json_array_append_new(lists, json_integer(list));
        departure = scene->departure.known ? panel : departure;
        arrives |= scene->arrival.known;
    }
    json_object_set_new(step, "lists", lists);
    if (arrives && departure)
        json_object_set_new(step, "from", json_string(NAMES[departure]));
}

void readout_finish(Readout *readout, json_t *story) {
    json_t *panels = mem_check(json_array());
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++) {
        const Peak *peak = &readout->peaks[panel];
        if (NAMES[panel] && readout->panels & PANEL_BIT(panel))
            json_array_append_new(panels,
                                  json_pack("{sssssIsI}", "name", NAMES[panel], "title",
                                            view_panel_title(panel), "rows", (json_int_t)peak->rows,
                                            "fullest", (json_int_t)peak->step));
    }
    json_object_set_new(story, "panels", panels);
    json_object_set_new(story, "files", readout->files);
    json_decref(readout->file_indexes);
    transcript_done(&readout->transcript);
    free(readout);
}
