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
    LAYOUT_MIN_ROWS = 20
};

typedef struct {
    PanelSet panels;  /* only these; 0 for as many as fit */
    PanelSet spared;  /* of those that fit, these have nothing to show */
    PanelId guest;    /* shown even if that takes the place of others */
    PanelId zoomed;   /* fills the screen */
    int source_cols;  /* wanted for the source panel; Variables gives way to it */
    int caption_rows; /* wanted under the panels; they give way down to their own minimum */
    bool no_hints;    /* give the last row to the panels */
} LayoutRequest;

typedef struct {
    bool too_small; /* then all else is empty */
    Rect status;
    Rect body;                /* all the panels */
    Rect panels[PANEL_COUNT]; /* with their borders; 0 wide if not shown */
    Rect caption;             /* the sentence, full width. At 80x24 it can grow to 8 rows. */
    Rect hints;
} Layout;

Layout layout_compute(int columns, int rows, const LayoutRequest *request);
/* The options for steps_new() that leave out the steps which these panels cannot show. */
unsigned layout_step_options(PanelSet panels);
