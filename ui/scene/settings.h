/* What goes into a drawing besides the trace and the step, and what a drawing gives back. */
#pragma once

#include "notes/notes.h"
#include "playback/search.h"
#include "playback/state.h"
#include "playback/steps.h"
#include "ui/scene/layout.h"

enum {
    /* For `selected`: whichever item the panel itself would point at. */
    VIEW_NO_ITEM = -1
};

/* All zeros is a sound choice: every panel that fits, at rest, with no hints. */
typedef struct {
    LayoutRequest layout;
    const char *title;   /* NULL for the script's name */
    const char *process; /* if set, it and the steps' part take the title's place */
    const char *status;  /* such as "▶ playing" */
    const char *hints;   /* as for canvas_hints() */
    double speed;        /* shown unless 0 */
    /* How much of the step's movement is still to come, from 1 down to 0 (see steps_motion_ms). */
    double motion;
    bool is_playing;    /* so the layout holds still, even if more of the trace has come */
    bool no_spoilers;   /* say nothing of what runs next */
    bool is_terminal;   /* the timeline is only a command's output, whose colours are left out */
    const Notes *notes; /* if set, the source is shown without its block of notes */

    PanelId focus;
    int64_t selected;          /* an item of the focused panel */
    int64_t first_item;        /* where that panel was scrolled to */
    bool shifted;              /* the user has moved the source sideways… */
    int shift_cols;            /* …by this much */
    const char *used_selector; /* of the element that was last clicked or typed in, or NULL */
    const Breakpoints *breakpoints;
} ViewSettings;

/* What an item of a panel stands for. */
typedef struct {
    bool has_task;
    TraceTask task;
    uint32_t event; /* the event that put it there, or 0 */
    TraceSite site;
} ViewTarget;

typedef struct {
    Rect area;
    PanelId panel;
    int64_t index;
    ViewTarget target;
} ViewItem;

/* What a drawing put where. */
typedef struct {
    Layout layout;
    const ViewItem *items; /* those on screen */
    size_t item_count;
    int64_t selected, first_item; /* as in the settings, but brought within range */
    TraceSite source;             /* the place that the source panel is turned to, if it is shown */
    int shift_cols;               /* how far its most shifted line is moved sideways… */
    int max_shift_cols;           /* …and how far would show the end of the longest */
} ViewMap;
