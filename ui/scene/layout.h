/* Where each panel goes. It depends on the size and the request alone, never on the step. */
#pragma once

#include "ui/draw/canvas.h"

typedef enum {
    PANEL_NONE,
    PANEL_SOURCE,
    PANEL_STACK,
    PANEL_APIS,
    PANEL_VARIABLES, /* and the heap */
    PANEL_PROMISES,
    PANEL_RING,
    PANEL_MICROTASKS,
    PANEL_MACROTASKS,
    PANEL_PAGE,
    PANEL_CONSOLE,
    PANEL_LOG,
    PANEL_TIMELINE,
    PANEL_COUNT
} PanelId;

/* A union of PANEL_BIT()s. */
typedef uint32_t PanelSet;
#define PANEL_BIT(panel) (1U << (panel))

enum {
    LAYOUT_MIN_COLUMNS = 72,
    LAYOUT_MIN_ROWS = 20,
    /* These do for the source, the stack, Web APIs, the queues and the console. */
    LAYOUT_MIN_INSET_COLUMNS = 40,
    LAYOUT_MIN_INSET_ROWS = 17,
    /* A file's first lines are a fair sample. */
    LAYOUT_MEASURED_LINES = 120,
};

typedef struct {
    int cols, rows;
} Extent;

/* Inside the border. */
typedef struct {
    Extent enough; /* to be understood */
    Extent whole;  /* to show all that it has */
} PanelNeed;

/* A union of QUEUE_BIT()s. */
typedef uint32_t QueueSet;
#define QUEUE_BIT(queue) (1U << (queue))

/* What a trace asks for. */
typedef struct {
    PanelNeed panels[PANEL_COUNT];
    PanelSet idle;   /* these never have anything to show */
    QueueSet queues; /* those that are used */
    bool goes_on;    /* past what has been measured, so each panel gets its typical room at least */
    /* The longest file that is shown, and the width that each of its lines needs. */
    uint32_t file;
    bool is_only_file; /* so far; under Node others are to be expected */
    uint8_t line_cols[LAYOUT_MEASURED_LINES];
} LayoutNeeds;

typedef struct {
    PanelSet panels;          /* only these; 0 for as many as fit */
    PanelId guest;            /* shown even if that takes the place of others */
    PanelId zoomed;           /* fills the screen */
    const LayoutNeeds *needs; /* NULL for those of a typical trace */
    int caption_rows;         /* wanted under the panels; they give way down to their own minimum */
    bool no_hints;            /* give the last row to the panels */
    bool is_inset; /* it is part of another screen: it has no status row, and may be smaller */
} LayoutRequest;

typedef struct {
    bool too_small; /* then all else is empty */
    Rect status;
    Rect body;                /* all the panels */
    Rect panels[PANEL_COUNT]; /* with their borders; 0 wide if not shown */
    Rect caption;             /* the sentence, full width. At 80x24 it can grow to 8 rows. */
    Rect hints;
} Layout;

const char *layout_panel_title(PanelId panel);
Extent layout_larger(Extent a, Extent b);
bool layout_is_same_request(const LayoutRequest *a, const LayoutRequest *b);
Layout layout_compute(int columns, int rows, const LayoutRequest *request);
/* The options for steps_new() that leave out the steps which these panels cannot show. */
unsigned layout_step_options(PanelSet panels);
