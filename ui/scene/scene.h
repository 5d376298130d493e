/* What a panel draws from, and the habits that all panels share. */
#pragma once

#include "ui/scene/console_lines.h"
#include "ui/scene/settings.h"
#include "ui/scene/syntax.h"

enum {
    /* A label that is cut to this can still be told from others. */
    SCENE_ENOUGH_LABEL_COLS = 22
};

typedef struct {
    bool known;
    int x, y;
} ScenePoint;

typedef struct {
    Canvas *canvas;
    const ViewSettings *settings;
    const Timeline *timeline;
    const Steps *steps;
    uint32_t number;
    Step step;
    TraceEvent event; /* the one that the step is about */
    TraceEvent news;  /* what it tells of a promise: see promise_news_of() */
    const State *state;
    int64_t time_us; /* the state's, or on the way there while the step moves */
    TraceHost host;

    PanelId panel; /* the one being drawn */
    Rect frame;    /* its border */
    /* Where the step's task comes from and lands, as the panels find out. */
    ScenePoint departure, arrival;

    /* These outlast a drawing. */
    const LayoutNeeds *needs;
    Cursor *cursor; /* whoever moves it brings it back to this step */
    Syntax *syntax;
    ConsoleLines *console;
    Buf text;
    ViewMap map;
    ViewItem *items;
    size_t item_capacity;
} Scene;

/* Each is valid until the next call of any. */
const char *scene_label(Scene *scene, TraceTask task);
const char *scene_duration(Scene *scene, int64_t duration_us);
const char *scene_time(Scene *scene, int64_t time_us);
int scene_label_cols(Scene *scene, TraceTask task);
/* A path without as many of its first folders as it takes to fit `width`. */
const char *scene_path_end(const char *path, int width);
/* Whether `part` is a test or request other than the one whose steps these are. */
bool scene_is_other_part(const Scene *scene, TracePart part);
/* The task's own hue; muted if it is internal or another part's, in italics if it was `inferred`.
 */
Style scene_task_style(const Scene *scene, TraceTask task, bool inferred);
/* Writes a name, marked if its style is that of something inferred, and returns the columns filled.
 * One that is cut keeps its end, where those that are alike differ. */
int scene_put_name(Scene *scene, int x, int y, int width, Style style, const char *name);
/* Writes a task's name, lit if this step moved it here, and returns the columns filled. */
int scene_put_entry(Scene *scene, int x, int y, int width, const StateEntry *entry);
/* Whether this step is an event of that type about that one task. */
bool scene_is_about(const Scene *scene, TraceType type, TraceTask task);

/* Walk the entries of a list that are not folded away. `index` counts those alone. */
uint32_t scene_count_entries(const Scene *scene, const StateList *list);
const StateEntry *scene_entry_at(const Scene *scene, const StateList *list, uint32_t index);
const StateEntry *scene_next_entry(const Scene *scene, const StateEntry *entry);
ViewTarget scene_entry_target(const Scene *scene, const StateEntry *entry);

/* The first of `count` items to show in room for `room`. Left alone, a panel starts at `first` and
 * points at `current`; the focused one follows the user's selection. */
int64_t scene_scroll(Scene *scene, int64_t count, int room, int64_t first, int64_t current);
/* The selected item, once scene_scroll() has been called; VIEW_NO_ITEM in an unfocused panel. */
int64_t scene_selected(const Scene *scene);
/* Notes where an item has been drawn, and marks it if it is selected. */
void scene_add_item(Scene *scene, Rect area, int64_t index, ViewTarget target);

/* Says in the middle of `area` why there is nothing in it. */
void scene_put_empty(Scene *scene, Rect area, const char *text);
/* Writes at the right of the panel's top or bottom border. */
void scene_put_remark(Scene *scene, bool top, Style style, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* The same for how many more there are, after a sign of where. */
void scene_put_count(Scene *scene, bool top, const char *sign, int64_t count);
/* Counts what does not fit above and below on the borders. */
void scene_put_overflow(Scene *scene, int64_t above, int64_t below);
