/* The one table of keys. Dispatch, the hint bar, the help screen and docs/viewer.md come from it.
 */
#pragma once

#include "base/buf.h"
#include "ui/input/key.h"

typedef enum {
    ACTION_NONE,
    ACTION_PLAY,
    ACTION_FORWARD,
    ACTION_BACK,
    ACTION_DOWN,
    ACTION_UP,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_FASTER,
    ACTION_SLOWER,
    ACTION_GO_TO,
    ACTION_SEARCH,
    ACTION_SEARCH_NEXT,
    ACTION_SEARCH_PREVIOUS,
    ACTION_BREAKPOINT,
    ACTION_CLEAR_BREAKPOINTS,
    ACTION_CONTINUE,
    ACTION_CONTINUE_BACK,
    ACTION_FOCUS_NEXT,
    ACTION_FOCUS_PREVIOUS,
    ACTION_PAGE_DOWN,
    ACTION_PAGE_UP,
    ACTION_SHIFT_RIGHT,
    ACTION_SHIFT_LEFT,
    ACTION_TO_RUN,
    ACTION_TO_ORIGIN,
    ACTION_ZOOM,
    ACTION_VARIABLES,
    ACTION_PROMISES,
    ACTION_TIMELINE,
    ACTION_LOG,
    ACTION_ALL_PANELS,
    ACTION_UNFOLD,
    ACTION_LEAVE,
    ACTION_OUTLINE,
    ACTION_TERMINAL,
    ACTION_UNFOLD_OTHERS,
    ACTION_WHY,
    ACTION_WHY_BEFORE,
    ACTION_FINDINGS,
    ACTION_EXPLORE,
    ACTION_DIFF,
    ACTION_PREDICT,
    ACTION_ANNOTATE,
    ACTION_NEXT_NOTE,
    ACTION_PREVIOUS_NOTE,
    ACTION_RESTART,
    ACTION_USE_PAGE,
    ACTION_FORGET_INPUTS,
    ACTION_HOST,
    ACTION_EDIT,
    ACTION_SAVE,
    ACTION_STOP,
    ACTION_HELP,
    ACTION_QUIT,
    ACTION_COUNT
} Action;

/* The situations that have a hint bar of their own. */
typedef enum {
    HINTS_PAUSED = 1 << 0,
    HINTS_PLAYING = 1 << 1,
    HINTS_FINISHED = 1 << 2,
    HINTS_FOCUSED = 1 << 3,
    /* One of these goes with any of the above. */
    HINTS_ALONE = 1 << 4,
    HINTS_FROM_HOME = 1 << 5,
    /* So may these. */
    HINTS_SOURCE = 1 << 6,       /* the source panel has the focus */
    HINTS_CALLBACKS = 1 << 7,    /* a panel whose items lead to callbacks has */
    HINTS_FOLDED = 1 << 8,       /* the step stands for many */
    HINTS_WAITING = 1 << 9,      /* the program has yet to make the next step */
    HINTS_RECORDING = 1 << 10,   /* there is no script to run again */
    HINTS_UNSTEERABLE = 1 << 11, /* its timing cannot be explored */
    HINTS_HAS_OUTLINE = 1 << 12, /* the run has more than one part */
    HINTS_INSIDE = 1 << 13,      /* Esc leads out to the outline */
    HINTS_OTHERS = 1 << 14,      /* the step is other code cutting in */
    HINTS_OTHERS_FOLDED = 1 << 15,
    HINTS_OTHERS_UNFOLDED = 1 << 16,
    HINTS_LACKING = 1 << 28, /* another host has what the script lacked */
    /* These stand in for the first four. */
    HINTS_TERMINAL = 1 << 17,
    HINTS_OUTLINE = 1 << 18,
    HINTS_FILTERED = 1 << 19, /* these two only with the outline */
    HINTS_RUN_OVER = 1 << 20,
    HINTS_PAGE = 1 << 24,      /* the Page panel has the focus */
    HINTS_LISTENING = 1 << 25, /* the page waits for a person */
} HintContext;

enum {
    KEYS_PER_ACTION = 2
};

/* Its words, and those of keys_outline_description(), are in English: pass them to _(). */
typedef struct {
    const char *group; /* the heading that starts at this row, or NULL */
    uint32_t codes[KEYS_PER_ACTION];
    const char *description;
} KeyBinding;

Action keys_action(Key key);
const KeyBinding *keys_binding(Action action);
/* What an action does on the outline, if that is something else; or NULL. */
const char *keys_outline_description(Action action);
/* Appends an action's keys as people call them: "→ l". */
void keys_add_names(Buf *out, Action action);
/* Appends the hints for a situation, as canvas_hints() takes them, fitted to `width` columns. */
void keys_add_hints(Buf *out, unsigned contexts, int width);
