#include "ui/session/keys.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"
#include "ui/draw/canvas.h"

#include <string.h>

// clang-format off
/* A description has 42 columns, in any language. */
static const KeyBinding bindings[ACTION_COUNT] = {
    [ACTION_PLAY] = {NC_("keys", "Playing"), {' '}, N_("play or pause")},
    [ACTION_FORWARD] = {NULL, {KEYCODE_RIGHT, 'l'}, N_("one step forward")},
    [ACTION_BACK] = {NULL, {KEYCODE_LEFT, 'h'}, N_("one step back")},
    [ACTION_DOWN] = {NULL, {KEYCODE_DOWN, 'j'}, N_("next callback; in a panel, next item")},
    [ACTION_UP] = {NULL, {KEYCODE_UP, 'k'}, N_("previous callback, or item")},
    [ACTION_FIRST] = {NULL, {KEYCODE_HOME}, N_("back to the start")},
    [ACTION_LAST] = {NULL, {KEYCODE_END, 'F'}, N_("to the end; follow a live program")},
    [ACTION_FASTER] = {NULL, {'+', '='}, N_("play faster")},
    [ACTION_SLOWER] = {NULL, {'-'}, N_("play slower")},
    [ACTION_GO_TO] = {NULL, {'g', ':'}, N_("go to a step by its number")},

    [ACTION_SEARCH] = {NC_("keys", "Finding"), {'/'}, N_("search output and names")},
    [ACTION_SEARCH_NEXT] = {NULL, {'n'}, N_("next match")},
    [ACTION_SEARCH_PREVIOUS] = {NULL, {'N'}, N_("previous match")},
    [ACTION_BREAKPOINT] = {NULL, {'b'}, N_("breakpoint on a line, name or phase")},
    [ACTION_CLEAR_BREAKPOINTS] = {NULL, {'B'}, N_("clear all breakpoints")},
    [ACTION_CONTINUE] = {NULL, {'c'}, N_("forward to a breakpoint")},
    [ACTION_CONTINUE_BACK] = {NULL, {'C'}, N_("back to a breakpoint")},

    [ACTION_FOCUS_NEXT] = {NC_("keys", "Panels"), {KEYCODE_TAB}, N_("enter the next panel")},
    [ACTION_FOCUS_PREVIOUS] = {NULL, {KEYCODE_BACK_TAB}, N_("enter the previous panel")},
    [ACTION_PAGE_DOWN] = {NULL, {KEYCODE_PAGE_DOWN}, N_("scroll down")},
    [ACTION_PAGE_UP] = {NULL, {KEYCODE_PAGE_UP}, N_("scroll up")},
    [ACTION_SHIFT_RIGHT] = {NULL, {'>', '.'}, N_("scroll the source right")},
    [ACTION_SHIFT_LEFT] = {NULL, {'<', ','}, N_("scroll the source left")},
    [ACTION_TO_RUN] = {NULL, {KEYCODE_ENTER}, N_("jump to where the selection ran")},
    [ACTION_TO_ORIGIN] = {NULL, {'o'}, N_("jump to where it was scheduled")},
    [ACTION_ZOOM] = {NULL, {'z'}, N_("zoom the panel, or the console")},
    [ACTION_VARIABLES] = {NULL, {'v'}, N_("variables and the heap")},
    [ACTION_PROMISES] = {NULL, {'m'}, N_("promises")},
    [ACTION_TIMELINE] = {NULL, {'t'}, N_("timeline")},
    [ACTION_LOG] = {NULL, {'L'}, N_("log of the steps so far")},
    [ACTION_ALL_PANELS] = {NULL, {'P'}, N_("the panels that a lesson leaves out")},
    [ACTION_UNFOLD] = {NULL, {'i'}, N_("unfold internal work and repeats")},
    [ACTION_LEAVE] = {NULL, {KEYCODE_ESCAPE}, N_("leave the panel, or back out")},

    [ACTION_OUTLINE] = {NC_("keys", "Parts"), {'O'}, N_("outline: processes, tests, requests")},
    [ACTION_TERMINAL] = {NULL, {'T'}, N_("all that the command printed")},
    [ACTION_UNFOLD_OTHERS] = {NULL, {'u'}, N_("unfold what other parts did in between")},

    [ACTION_WHY] = {NC_("keys", "Asking"), {'w'}, N_("why did this run now?")},
    [ACTION_WHY_BEFORE] = {NULL, {'W'}, N_("why before or after that one?")},
    [ACTION_FINDINGS] = {NULL, {'f'}, N_("findings: starvation, races and more")},
    [ACTION_EXPLORE] = {NULL, {'x'}, N_("explore what timing could change")},
    [ACTION_DIFF] = {NULL, {'d'}, N_("compare with another run")},

    [ACTION_PREDICT] = {NC_("keys", "Teaching"), {'p'}, N_("predict which callback runs next")},
    [ACTION_ANNOTATE] = {NULL, {'a'}, N_("write a note on this step")},
    [ACTION_NEXT_NOTE] = {NULL, {']'}, N_("next note")},
    [ACTION_PREVIOUS_NOTE] = {NULL, {'['}, N_("previous note")},

    [ACTION_RESTART] = {NC_("keys", "The program"), {'r'}, N_("run it again")},
    [ACTION_USE_PAGE] = {NULL, {'I'}, N_("click or type in its page")},
    [ACTION_FORGET_INPUTS] = {NULL, {'X'}, N_("run it with no clicks or typing")},
    [ACTION_HOST] = {NULL, {'H'}, N_("run it on the next host")},
    [ACTION_EDIT] = {NULL, {'e'}, N_("edit it in $EDITOR, and run it again")},
    [ACTION_SAVE] = {NULL, {'s'}, N_("save a recording")},
    [ACTION_STOP] = {NULL, {'K'}, N_("stop it, and keep the trace")},
    [ACTION_HELP] = {NULL, {'?'}, N_("this help")},
    [ACTION_QUIT] = {NULL, {'q'}, N_("quit")},
};

static const char *const on_outline[ACTION_COUNT] = {
    [ACTION_DOWN] = N_("next process, test or request"),
    [ACTION_UP] = N_("the one before"),
    [ACTION_FIRST] = N_("the first"),
    [ACTION_LAST] = N_("the last"),
    [ACTION_SEARCH] = N_("filter by name, result or message"),
    [ACTION_TO_RUN] = N_("go in"),
    [ACTION_LEAVE] = N_("come back out; clear the filter"),
};

enum { HINTS_ANY = HINTS_PAUSED | HINTS_PLAYING | HINTS_FINISHED | HINTS_FOCUSED };

/* Most useful first. The last KEPT_HINTS stay however narrow the bar is. */
enum { KEPT_HINTS = 3 };
static const struct {
    unsigned contexts;
    Action first, second;
    const char *text;
} hints[] = {
    {HINTS_OUTLINE, ACTION_UP, ACTION_DOWN, NC_("hint", "select")},
    {HINTS_OUTLINE, ACTION_TO_RUN, ACTION_NONE, NC_("hint", "go in")},
    {HINTS_FILTERED, ACTION_LEAVE, ACTION_NONE, NC_("hint", "show all")},
    {HINTS_OUTLINE, ACTION_SEARCH, ACTION_NONE, NC_("hint", "filter")},
    {HINTS_OUTLINE, ACTION_FINDINGS, ACTION_NONE, NC_("hint", "findings")},
    {HINTS_OUTLINE, ACTION_TERMINAL, ACTION_NONE, NC_("hint", "output")},
    {HINTS_RUN_OVER, ACTION_RESTART, ACTION_NONE, NC_("hint", "run again")},
    {HINTS_OTHERS, ACTION_TO_RUN, ACTION_NONE, NC_("hint", "go in")},
    {HINTS_OTHERS_FOLDED, ACTION_UNFOLD_OTHERS, ACTION_NONE, NC_("hint", "unfold")},
    {HINTS_INSIDE, ACTION_LEAVE, ACTION_NONE, NC_("hint", "outline")},
    {HINTS_TERMINAL, ACTION_UP, ACTION_DOWN, NC_("hint", "scroll")},
    {HINTS_TERMINAL, ACTION_SEARCH, ACTION_NONE, NC_("hint", "find")},
    {HINTS_TERMINAL, ACTION_LAST, ACTION_NONE, NC_("hint", "the end")},
    {HINTS_LACKING, ACTION_HOST, ACTION_NONE, NC_("hint", "other host")},
    {HINTS_PAUSED, ACTION_PLAY, ACTION_NONE, NC_("hint", "play")},
    {HINTS_PLAYING, ACTION_PLAY, ACTION_NONE, NC_("hint", "pause")},
    {HINTS_PAGE, ACTION_TO_RUN, ACTION_NONE, NC_("hint", "click or type")},
    {HINTS_LISTENING, ACTION_USE_PAGE, ACTION_NONE, NC_("hint", "click")},
    {HINTS_FINISHED, ACTION_RESTART, ACTION_NONE, NC_("hint", "run again")},
    {HINTS_WAITING, ACTION_STOP, ACTION_NONE, NC_("hint", "stop the program")},
    {HINTS_PLAYING, ACTION_FASTER, ACTION_SLOWER, NC_("hint", "speed")},
    {HINTS_FOCUSED, ACTION_UP, ACTION_DOWN, NC_("hint", "select")},
    {HINTS_SOURCE, ACTION_SHIFT_LEFT, ACTION_SHIFT_RIGHT, NC_("hint", "scroll")},
    {HINTS_SOURCE | HINTS_CALLBACKS, ACTION_TO_RUN, ACTION_NONE, NC_("hint", "its run")},
    {HINTS_SOURCE, ACTION_BREAKPOINT, ACTION_NONE, NC_("hint", "break")},
    {HINTS_CALLBACKS, ACTION_TO_ORIGIN, ACTION_NONE, NC_("hint", "its origin")},
    {HINTS_PAGE, ACTION_BACK, ACTION_FORWARD, NC_("hint", "step")},
    {HINTS_FOCUSED, ACTION_LEAVE, ACTION_NONE, NC_("hint", "leave")},
    {HINTS_ANY & ~HINTS_FOCUSED, ACTION_BACK, ACTION_FORWARD, NC_("hint", "step")},
    {HINTS_ANY & ~HINTS_FOCUSED, ACTION_UP, ACTION_DOWN, NC_("hint", "callback")},
    {HINTS_FOLDED, ACTION_UNFOLD, ACTION_NONE, NC_("hint", "unfold")},
    {HINTS_OTHERS_UNFOLDED, ACTION_UNFOLD_OTHERS, ACTION_NONE, NC_("hint", "fold")},
    {HINTS_HAS_OUTLINE, ACTION_OUTLINE, ACTION_NONE, NC_("hint", "outline")},
    {HINTS_FINISHED, ACTION_FINDINGS, ACTION_NONE, NC_("hint", "findings")},
    {HINTS_PAUSED | HINTS_CALLBACKS, ACTION_WHY, ACTION_NONE, NC_("hint", "why")},
    {HINTS_PAGE, ACTION_FORGET_INPUTS, ACTION_NONE, NC_("hint", "undo all")},
    {HINTS_FOCUSED, ACTION_ZOOM, ACTION_NONE, NC_("hint", "zoom")},
    {HINTS_ANY, ACTION_FOCUS_NEXT, ACTION_NONE, NC_("hint", "panel")},
    {HINTS_PAUSED | HINTS_FINISHED, ACTION_EDIT, ACTION_NONE, NC_("hint", "edit")},
    {HINTS_PAUSED | HINTS_FINISHED, ACTION_SEARCH, ACTION_NONE, NC_("hint", "find")},
    {HINTS_PAUSED, ACTION_BREAKPOINT, ACTION_NONE, NC_("hint", "break")},
    {HINTS_PAUSED, ACTION_PREDICT, ACTION_NONE, NC_("hint", "predict")},
    {HINTS_PAUSED | HINTS_FINISHED, ACTION_EXPLORE, ACTION_NONE, NC_("hint", "explore")},
    {HINTS_PAUSED | HINTS_FINISHED | HINTS_OUTLINE, ACTION_SAVE, ACTION_NONE, NC_("hint", "save")},
    {HINTS_ANY | HINTS_OUTLINE | HINTS_TERMINAL, ACTION_HELP, ACTION_NONE, NC_("hint", "help")},
    {HINTS_ALONE, ACTION_QUIT, ACTION_NONE, NC_("hint", "quit")},
    {HINTS_FROM_HOME, ACTION_QUIT, ACTION_NONE, NC_("hint", "list")},
};

static const struct {
    uint32_t code;
    const char *name;
} names[] = {
    {KEYCODE_LEFT, "←"}, {KEYCODE_RIGHT, "→"}, {KEYCODE_UP, "↑"}, {KEYCODE_DOWN, "↓"},
    {' ', NC_("key", "space")},
    {KEYCODE_TAB, "Tab"},
    {KEYCODE_BACK_TAB, NC_("key", "Shift-Tab")},
    {KEYCODE_ENTER, NC_("key", "Enter")},
    {KEYCODE_ESCAPE, NC_("key", "Esc")},
    {KEYCODE_HOME, NC_("key", "Home")},
    {KEYCODE_END, NC_("key", "End")},
    {KEYCODE_PAGE_UP, NC_("key", "PgUp")},
    {KEYCODE_PAGE_DOWN, NC_("key", "PgDn")},
};
// clang-format on

Action keys_action(Key key) {
    for (Action action = ACTION_NONE + 1; key.code && !key.pasted && action < ACTION_COUNT;
         action++)
        for (int i = 0; i < KEYS_PER_ACTION; i++)
            if (bindings[action].codes[i] == key.code)
                return action;
    return ACTION_NONE;
}

const KeyBinding *keys_binding(Action action) {
    return &bindings[action];
}

const char *keys_outline_description(Action action) {
    return on_outline[action];
}

static void add_name(Buf *out, uint32_t code) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].code == code) {
            buf_puts(out, _(names[i].name));
            return;
        }
    }
    if (code)
        text_add_code(out, code);
}

void keys_add_names(Buf *out, Action action) {
    for (int i = 0; i < KEYS_PER_ACTION && bindings[action].codes[i]; i++) {
        buf_puts(out, i ? " " : "");
        add_name(out, bindings[action].codes[i]);
    }
}

static bool is_hinted(size_t nth, unsigned contexts) {
    static const unsigned ruled_out_by[ACTION_COUNT] = {
        [ACTION_RESTART] = HINTS_RECORDING,       [ACTION_HOST] = HINTS_RECORDING,
        [ACTION_EDIT] = HINTS_RECORDING,          [ACTION_USE_PAGE] = HINTS_RECORDING,
        [ACTION_FORGET_INPUTS] = HINTS_RECORDING, [ACTION_EXPLORE] = HINTS_UNSTEERABLE};
    return (hints[nth].contexts & contexts) && !(ruled_out_by[hints[nth].first] & contexts);
}

/* Appends one hint, and returns the columns that it takes with its gap. */
static int add_hint(Buf *out, size_t nth) {
    size_t start = out->len;
    add_name(out, bindings[hints[nth].first].codes[0]);
    add_name(out, bindings[hints[nth].second].codes[0]);
    buf_printf(out, " %s", _(hints[nth].text));
    int width = (int)text_width(out->data + start, out->len - start) + CANVAS_HINT_GAP_COLS;
    buf_putc(out, '\t');
    return width;
}

void keys_add_hints(Buf *out, unsigned contexts, int width) {
    size_t optional = COUNT_OF(hints) - KEPT_HINTS;
    Buf kept = {0};
    width += CANVAS_HINT_GAP_COLS;
    for (size_t i = optional; i < COUNT_OF(hints); i++)
        width -= is_hinted(i, contexts) ? add_hint(&kept, i) : 0;
    for (size_t i = 0; i < optional; i++) {
        size_t len = out->len;
        int needed = is_hinted(i, contexts) ? add_hint(out, i) : 0;
        if (needed > width)
            buf_truncate(out, len);
        else
            width -= needed;
    }
    buf_puts(out, buf_text(&kept));
    buf_done(&kept);
}
