#include "ui/session/keys.h"

#include "base/mem.h"
#include "base/text.h"
#include "ui/draw/canvas.h"

#include <string.h>

// clang-format off
static const KeyBinding bindings[ACTION_COUNT] = {
    [ACTION_PLAY] = {"Playing", {' '}, "play or pause"},
    [ACTION_FORWARD] = {NULL, {KEYCODE_RIGHT, 'l'}, "one step forward"},
    [ACTION_BACK] = {NULL, {KEYCODE_LEFT, 'h'}, "one step back"},
    [ACTION_DOWN] = {NULL, {KEYCODE_DOWN, 'j'}, "next callback; in a panel, next item"},
    [ACTION_UP] = {NULL, {KEYCODE_UP, 'k'}, "previous callback, or item"},
    [ACTION_FIRST] = {NULL, {KEYCODE_HOME}, "back to the start"},
    [ACTION_LAST] = {NULL, {KEYCODE_END, 'F'}, "to the end; follow a live program"},
    [ACTION_FASTER] = {NULL, {'+', '='}, "play faster"},
    [ACTION_SLOWER] = {NULL, {'-'}, "play slower"},
    [ACTION_GO_TO] = {NULL, {'g', ':'}, "go to a step by its number"},

    [ACTION_SEARCH] = {"Finding", {'/'}, "search output and names"},
    [ACTION_SEARCH_NEXT] = {NULL, {'n'}, "next match"},
    [ACTION_SEARCH_PREVIOUS] = {NULL, {'N'}, "previous match"},
    [ACTION_BREAKPOINT] = {NULL, {'b'}, "breakpoint on a line, name or phase"},
    [ACTION_CLEAR_BREAKPOINTS] = {NULL, {'B'}, "clear all breakpoints"},
    [ACTION_CONTINUE] = {NULL, {'c'}, "forward to a breakpoint"},
    [ACTION_CONTINUE_BACK] = {NULL, {'C'}, "back to a breakpoint"},

    [ACTION_FOCUS_NEXT] = {"Panels", {KEYCODE_TAB}, "enter the next panel"},
    [ACTION_FOCUS_PREVIOUS] = {NULL, {KEYCODE_BACK_TAB}, "enter the previous panel"},
    [ACTION_PAGE_DOWN] = {NULL, {KEYCODE_PAGE_DOWN}, "scroll down"},
    [ACTION_PAGE_UP] = {NULL, {KEYCODE_PAGE_UP}, "scroll up"},
    [ACTION_SHIFT_RIGHT] = {NULL, {'>', '.'}, "scroll the source right"},
    [ACTION_SHIFT_LEFT] = {NULL, {'<', ','}, "scroll the source left"},
    [ACTION_TO_RUN] = {NULL, {KEYCODE_ENTER}, "jump to where the selection ran"},
    [ACTION_TO_ORIGIN] = {NULL, {'o'}, "jump to where it was scheduled"},
    [ACTION_ZOOM] = {NULL, {'z'}, "zoom the panel, or the console"},
    [ACTION_VARIABLES] = {NULL, {'v'}, "variables and the heap"},
    [ACTION_PROMISES] = {NULL, {'m'}, "promises"},
    [ACTION_TIMELINE] = {NULL, {'t'}, "timeline"},
    [ACTION_LOG] = {NULL, {'L'}, "log of the steps so far"},
    [ACTION_ALL_PANELS] = {NULL, {'P'}, "the panels that a lesson leaves out"},
    [ACTION_UNFOLD] = {NULL, {'i'}, "unfold internal work and repeats"},
    [ACTION_LEAVE] = {NULL, {KEYCODE_ESCAPE}, "leave the panel, or back out"},

    [ACTION_OUTLINE] = {"Parts", {'O'}, "outline: processes, tests, requests"},
    [ACTION_TERMINAL] = {NULL, {'T'}, "all that the command printed"},
    [ACTION_UNFOLD_OTHERS] = {NULL, {'u'}, "unfold what other parts did in between"},

    [ACTION_WHY] = {"Asking", {'w'}, "why did this run now?"},
    [ACTION_WHY_BEFORE] = {NULL, {'W'}, "why before or after that one?"},
    [ACTION_FINDINGS] = {NULL, {'f'}, "findings: starvation, races and more"},
    [ACTION_EXPLORE] = {NULL, {'x'}, "explore what timing could change"},
    [ACTION_DIFF] = {NULL, {'d'}, "compare with another run"},

    [ACTION_PREDICT] = {"Teaching", {'p'}, "predict which callback runs next"},
    [ACTION_ANNOTATE] = {NULL, {'a'}, "write a note on this step"},
    [ACTION_NEXT_NOTE] = {NULL, {']'}, "next note"},
    [ACTION_PREVIOUS_NOTE] = {NULL, {'['}, "previous note"},

    [ACTION_RESTART] = {"The program", {'r'}, "run it again"},
    [ACTION_USE_PAGE] = {NULL, {'I'}, "click or type in its page"},
    [ACTION_FORGET_INPUTS] = {NULL, {'X'}, "run it with no clicks or typing"},
    [ACTION_HOST] = {NULL, {'H'}, "run it on the next host"},
    [ACTION_EDIT] = {NULL, {'e'}, "edit it in $EDITOR, and run it again"},
    [ACTION_SAVE] = {NULL, {'s'}, "save a recording"},
    [ACTION_STOP] = {NULL, {'K'}, "stop it, and keep the trace"},
    [ACTION_HELP] = {NULL, {'?'}, "this help"},
    [ACTION_QUIT] = {NULL, {'q'}, "quit"},
};

static const char *const on_outline[ACTION_COUNT] = {
    [ACTION_DOWN] = "next process, test or request",
    [ACTION_UP] = "the one before",
    [ACTION_FIRST] = "the first",
    [ACTION_LAST] = "the last",
    [ACTION_SEARCH] = "filter by name, result or message",
    [ACTION_TO_RUN] = "go in",
    [ACTION_LEAVE] = "come back out; clear the filter",
};

enum { HINTS_ANY = HINTS_PAUSED | HINTS_PLAYING | HINTS_FINISHED | HINTS_FOCUSED };

/* Most useful first. The last KEPT_HINTS stay however narrow the bar is. */
enum { KEPT_HINTS = 3 };
static const struct {
    unsigned contexts;
    Action first, second;
    const char *text;
} hints[] = {
    {HINTS_OUTLINE, ACTION_UP, ACTION_DOWN, "select"},
    {HINTS_OUTLINE, ACTION_TO_RUN, ACTION_NONE, "go in"},
    {HINTS_FILTERED, ACTION_LEAVE, ACTION_NONE, "show all"},
    {HINTS_OUTLINE, ACTION_SEARCH, ACTION_NONE, "filter"},
    {HINTS_OUTLINE, ACTION_FINDINGS, ACTION_NONE, "findings"},
    {HINTS_OUTLINE, ACTION_TERMINAL, ACTION_NONE, "output"},
    {HINTS_RUN_OVER, ACTION_RESTART, ACTION_NONE, "run again"},
    {HINTS_OTHERS, ACTION_TO_RUN, ACTION_NONE, "go in"},
    {HINTS_OTHERS_FOLDED, ACTION_UNFOLD_OTHERS, ACTION_NONE, "unfold"},
    {HINTS_INSIDE, ACTION_LEAVE, ACTION_NONE, "outline"},
    {HINTS_TERMINAL, ACTION_UP, ACTION_DOWN, "scroll"},
    {HINTS_TERMINAL, ACTION_SEARCH, ACTION_NONE, "find"},
    {HINTS_TERMINAL, ACTION_LAST, ACTION_NONE, "the end"},
    {HINTS_LACKING, ACTION_HOST, ACTION_NONE, "other host"},
    {HINTS_PAUSED, ACTION_PLAY, ACTION_NONE, "play"},
    {HINTS_PLAYING, ACTION_PLAY, ACTION_NONE, "pause"},
    {HINTS_PAGE, ACTION_TO_RUN, ACTION_NONE, "click or type"},
    {HINTS_LISTENING, ACTION_USE_PAGE, ACTION_NONE, "click"},
    {HINTS_FINISHED, ACTION_RESTART, ACTION_NONE, "run again"},
    {HINTS_WAITING, ACTION_STOP, ACTION_NONE, "stop the program"},
    {HINTS_PLAYING, ACTION_FASTER, ACTION_SLOWER, "speed"},
    {HINTS_FOCUSED, ACTION_UP, ACTION_DOWN, "select"},
    {HINTS_SOURCE, ACTION_SHIFT_LEFT, ACTION_SHIFT_RIGHT, "scroll"},
    {HINTS_SOURCE | HINTS_CALLBACKS, ACTION_TO_RUN, ACTION_NONE, "its run"},
    {HINTS_SOURCE, ACTION_BREAKPOINT, ACTION_NONE, "break"},
    {HINTS_CALLBACKS, ACTION_TO_ORIGIN, ACTION_NONE, "its origin"},
    {HINTS_PAGE, ACTION_BACK, ACTION_FORWARD, "step"},
    {HINTS_FOCUSED, ACTION_LEAVE, ACTION_NONE, "leave"},
    {HINTS_ANY & ~HINTS_FOCUSED, ACTION_BACK, ACTION_FORWARD, "step"},
    {HINTS_ANY & ~HINTS_FOCUSED, ACTION_UP, ACTION_DOWN, "callback"},
    {HINTS_FOLDED, ACTION_UNFOLD, ACTION_NONE, "unfold"},
    {HINTS_OTHERS_UNFOLDED, ACTION_UNFOLD_OTHERS, ACTION_NONE, "fold"},
    {HINTS_HAS_OUTLINE, ACTION_OUTLINE, ACTION_NONE, "outline"},
    {HINTS_FINISHED, ACTION_FINDINGS, ACTION_NONE, "findings"},
    {HINTS_PAUSED | HINTS_CALLBACKS, ACTION_WHY, ACTION_NONE, "why"},
    {HINTS_PAGE, ACTION_FORGET_INPUTS, ACTION_NONE, "undo all"},
    {HINTS_FOCUSED, ACTION_ZOOM, ACTION_NONE, "zoom"},
    {HINTS_ANY, ACTION_FOCUS_NEXT, ACTION_NONE, "panel"},
    {HINTS_PAUSED | HINTS_FINISHED, ACTION_EDIT, ACTION_NONE, "edit"},
    {HINTS_PAUSED | HINTS_FINISHED, ACTION_SEARCH, ACTION_NONE, "find"},
    {HINTS_PAUSED, ACTION_BREAKPOINT, ACTION_NONE, "break"},
    {HINTS_PAUSED, ACTION_PREDICT, ACTION_NONE, "predict"},
    {HINTS_PAUSED | HINTS_FINISHED, ACTION_EXPLORE, ACTION_NONE, "explore"},
    {HINTS_PAUSED | HINTS_FINISHED | HINTS_OUTLINE, ACTION_SAVE, ACTION_NONE, "save"},
    {HINTS_ANY | HINTS_OUTLINE | HINTS_TERMINAL, ACTION_HELP, ACTION_NONE, "help"},
    {HINTS_ALONE, ACTION_QUIT, ACTION_NONE, "quit"},
    {HINTS_FROM_HOME, ACTION_QUIT, ACTION_NONE, "list"},
};

static const struct {
    uint32_t code;
    const char *name;
} names[] = {
    {' ', "space"}, {KEYCODE_TAB, "Tab"}, {KEYCODE_BACK_TAB, "Shift-Tab"}, {KEYCODE_ENTER, "Enter"},
    {KEYCODE_ESCAPE, "Esc"}, {KEYCODE_LEFT, "←"}, {KEYCODE_RIGHT, "→"}, {KEYCODE_UP, "↑"},
    {KEYCODE_DOWN, "↓"}, {KEYCODE_HOME, "Home"}, {KEYCODE_END, "End"}, {KEYCODE_PAGE_UP, "PgUp"},
    {KEYCODE_PAGE_DOWN, "PgDn"},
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
            buf_puts(out, names[i].name);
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
    buf_printf(out, " %s", hints[nth].text);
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
