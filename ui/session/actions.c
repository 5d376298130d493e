/* What each key does. */
#include "ui/session/internal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const double MIN_SPEED = 0.25;
static const double MAX_SPEED = 64;

static void toggle_play(Session *session) {
    session_play(session, !session->playing && !session->following && !session->seek.kind);
}

static void step_back(Session *session) {
    if (session->step == 0)
        session_tell(session, _("This is the start."));
    session_go(session, MAX(session->step, 1) - 1);
}

static void move(Session *session, bool down) {
    if (session->settings.focus)
        session_move_selection(session, down ? 1 : -1);
    else
        session_seek(session, SEEK_CALLBACK, down);
}

static void change_speed(Session *session, double factor) {
    double speed = session->settings.speed * factor;
    session->settings.speed = MAX(MIN(speed, MAX_SPEED), MIN_SPEED);
    if (session->settings.speed != speed)
        session_tell(session, factor > 1 ? _("That is the fastest speed.")
                                         : _("That is the slowest speed."));
}

static void on_step_number(void *context, Session *session, const char *text) {
    (void)context;
    char *end = NULL;
    long long step = strtoll(text, &end, 10);
    if (end == text || end[strspn(end, " ")] || step < 0)
        session_tell(session, _("“{text}” is not a step's number."), {"text", text});
    else
        session_seek_step(session, (uint32_t)MIN(step, UINT32_MAX));
}

static void search(Session *session, bool forward) {
    if (session->search.len)
        session_seek(session, SEEK_TEXT, forward);
    else
        session_tell(session, _("Nothing has been searched for yet: press / first."));
}

static void on_search(void *context, Session *session, const char *text) {
    (void)context;
    if (*text) {
        buf_truncate(&session->search, 0);
        buf_puts(&session->search, text);
    }
    search(session, !session_is_at_finish(session));
}

static void on_breakpoint(void *context, Session *session, const char *text) {
    (void)context;
    Breakpoints *all = &session->breakpoints;
    const char *file = timeline_string(session->timeline, session_shown_site(session).file);
    if (*text && breakpoints_toggle(all, text, file)) {
        const Breakpoint *added = &all->items[all->count - 1];
        uint32_t last = breakpoints_last_line(added, session->timeline);
        if (last && (added->line == 0 || added->line > last)) {
            breakpoints_toggle(all, text, file);
            session_tell(session, _("There is no such line: that file has lines 1 to {last}."),
                         {"last", NUMBER(last)});
            return;
        }
    }
    Buf list = {0};
    for (size_t i = 0; i < all->count; i++) {
        buf_puts(&list, i ? ", " : "");
        breakpoints_describe(&list, &all->items[i]);
    }
    session_tell(session,
                 all->count ? _("c goes forward and C back to: {breakpoints}")
                            : _("There are no breakpoints."),
                 {"breakpoints", buf_text(&list)});
    buf_done(&list);
}

static void set_breakpoint(Session *session) {
    if (session->settings.focus != PANEL_SOURCE) {
        session_ask(session, _("Break at (line, file:line, name or phase):"), "", on_breakpoint,
                    NULL);
        return;
    }
    Buf line = {0};
    buf_printf(&line, "%u", session_target(session).site.line);
    on_breakpoint(NULL, session, line.data);
    buf_done(&line);
}

static void clear_breakpoints(Session *session) {
    breakpoints_done(&session->breakpoints);
    on_breakpoint(NULL, session, "");
}

static void run_to_breakpoint(Session *session, bool forward) {
    if (session->breakpoints.count)
        session_seek(session, SEEK_BREAKPOINT, forward);
    else
        session_tell(session, _("There are no breakpoints: press b to set one."));
}

static void zoom(Session *session) {
    ViewSettings *settings = &session->settings;
    if (!settings->focus)
        session_focus(session, settings->layout.guest ? settings->layout.guest : PANEL_CONSOLE);
    settings->layout.zoomed = settings->layout.zoomed ? PANEL_NONE : settings->focus;
}

static void leave(Session *session) {
    const ViewSettings *settings = &session->settings;
    bool is_idle =
        !settings->focus && !settings->layout.guest && !settings->shifted && !session->seek.kind;
    if (session->outline.is_home && (is_idle || session_shows_terminal(session))) {
        session_show_outline(session);
        return;
    }
    if (!session->settings.focus)
        session->settings.layout.guest = PANEL_NONE;
    session_focus(session, PANEL_NONE);
    session->settings.shifted = false;
    if (session->seek.kind)
        session_go(session, session->step);
}

static void toggle_unfolded(Session *session) {
    session_go(session, session->step);
    session->unfolded = !session->unfolded;
    session_fit_steps(session);
    session_tell(session, session->unfolded ? _("Internal work and every repeat are shown.")
                                            : _("Internal work and long repeats are folded away."));
}

static void toggle_others(Session *session) {
    if (!session->scope.part) {
        session_tell(session,
                     _("Other parts are folded only inside a test or a request: O lists those."));
        return;
    }
    session_go(session, session->step);
    session->others_unfolded = !session->others_unfolded;
    session_fit_steps(session);
    session_tell(session, session->others_unfolded
                              ? _("What other parts did in between is shown.")
                              : _("What other parts did in between is folded."));
}

static void toggle_all_panels(Session *session) {
    if (!session->all_panels && !session_settings(session).layout.panels) {
        session_tell(session, _("No lesson is leaving panels out. See also v, t and L."));
        return;
    }
    session_go(session, session->step);
    session_focus(session, PANEL_NONE);
    session->all_panels = !session->all_panels;
    session_fit_steps(session);
}

static void restart(Session *session, Action action, bool warned) {
    if (session->is_recording && action == ACTION_RESTART) {
        session_go(session, 0);
    } else if (session->is_recording) {
        session_tell(session, _("This is a recording. Only its script can run on another host."));
    } else if (action == ACTION_HOST && !session->config.run.path) {
        session_tell(session, _("A whole command runs only on Node."));
    } else if (action == ACTION_HOST && run_options_is_page(&session->config.run)) {
        session_tell(session, _("A page runs only in the browser model."));
    } else if (session->unsaved_elsewhere && !warned) {
        session->warned = action;
        session_tell(
            session,
            _("A new run may lose your notes. Press s to save them, or {key} again to run."),
            {"key", (char[]){(char)keys_binding(action)->codes[0], '\0'}});
    } else {
        (action == ACTION_HOST ? session_use_next_host : session_restart)(session);
    }
}

static void stop(Session *session) {
    if (family_finish(session_run_family(session))) {
        session_tell(session, _("The program has ended already."));
        return;
    }
    run_stop(session->run);
    session_tell(session, _("The program is being stopped. Its trace stays."));
}

static void quit(Session *session, bool warned) {
    session->quitting = !session->unsaved || warned;
    session->warned = session->quitting ? ACTION_NONE : ACTION_QUIT;
    if (session->warned)
        session_tell(session,
                     _("Your notes are not saved. Press s to save them, or q again to quit."));
}

/* The actions that come in pairs, one for each direction. Returns whether this was one. */
static bool act_either_way(Session *session, Action action) {
    if (action == ACTION_DOWN || action == ACTION_UP)
        move(session, action == ACTION_DOWN);
    else if (action == ACTION_FASTER || action == ACTION_SLOWER)
        change_speed(session, action == ACTION_FASTER ? 2 : 0.5);
    else if (action == ACTION_SEARCH_NEXT || action == ACTION_SEARCH_PREVIOUS)
        search(session, action == ACTION_SEARCH_NEXT);
    else if (action == ACTION_CONTINUE || action == ACTION_CONTINUE_BACK)
        run_to_breakpoint(session, action == ACTION_CONTINUE);
    else if (action == ACTION_FOCUS_NEXT || action == ACTION_FOCUS_PREVIOUS)
        session_cycle_focus(session, action == ACTION_FOCUS_NEXT);
    else if (action == ACTION_PAGE_DOWN || action == ACTION_PAGE_UP)
        session_page(session, action == ACTION_PAGE_DOWN);
    else if (action == ACTION_SHIFT_RIGHT || action == ACTION_SHIFT_LEFT)
        session_shift_source(session, action == ACTION_SHIFT_RIGHT);
    else
        return false;
    return true;
}

static void go_to_start(Session *session) {
    session_go(session, 0);
}

static void ask_step(Session *session) {
    session_ask(session, _("Go to step:"), "", on_step_number, NULL);
}

static void ask_search(Session *session) {
    session_ask(session, _("Find in output and names:"), "", on_search, NULL);
}

static void act(Session *session, Action action) {
    static void (*const handlers[ACTION_COUNT])(Session *) = {
        [ACTION_PLAY] = toggle_play,
        [ACTION_FORWARD] = session_step_forward,
        [ACTION_BACK] = step_back,
        [ACTION_FIRST] = go_to_start,
        [ACTION_LAST] = session_follow,
        [ACTION_GO_TO] = ask_step,
        [ACTION_SEARCH] = ask_search,
        [ACTION_BREAKPOINT] = set_breakpoint,
        [ACTION_CLEAR_BREAKPOINTS] = clear_breakpoints,
        [ACTION_TO_RUN] = session_jump_to_run,
        [ACTION_TO_ORIGIN] = session_jump_to_origin,
        [ACTION_ZOOM] = zoom,
        [ACTION_ALL_PANELS] = toggle_all_panels,
        [ACTION_UNFOLD] = toggle_unfolded,
        [ACTION_LEAVE] = leave,
        [ACTION_OUTLINE] = session_show_outline,
        [ACTION_TERMINAL] = session_enter_terminal,
        [ACTION_UNFOLD_OTHERS] = toggle_others,
        [ACTION_WHY] = session_open_why,
        [ACTION_WHY_BEFORE] = session_open_why_before,
        [ACTION_FINDINGS] = session_open_findings,
        [ACTION_EXPLORE] = session_open_explore,
        [ACTION_DIFF] = session_open_diff,
        [ACTION_USE_PAGE] = session_enter_page,
        [ACTION_FORGET_INPUTS] = session_forget_inputs,
        [ACTION_EDIT] = session_edit,
        [ACTION_SAVE] = session_save,
        [ACTION_STOP] = stop,
        [ACTION_HELP] = session_open_help,
    };
    static const PanelId panels[ACTION_COUNT] = {[ACTION_VARIABLES] = PANEL_VARIABLES,
                                                 [ACTION_PROMISES] = PANEL_PROMISES,
                                                 [ACTION_TIMELINE] = PANEL_TIMELINE,
                                                 [ACTION_LOG] = PANEL_LOG};
    if (panels[action])
        session_toggle_panel(session, panels[action]);
    else if (!act_either_way(session, action) && handlers[action])
        handlers[action](session);
}

static void answer_question(Session *session, Key key) {
    Question *question = &session->question;
    PromptResult result = prompt_key(&question->prompt, key);
    if (result == PROMPT_EDITING)
        return;
    free(question->label);
    question->label = NULL;
    char *text = buf_take(&question->prompt.text);
    if (result == PROMPT_ACCEPTED)
        question->answer(question->context, session, text);
    free(text);
}

static bool offer_to_modes(Session *session, Key key) {
    for (size_t i = session->layer_count; i-- > 0;)
        if (session->layers[i].mode->key &&
            session->layers[i].mode->key(session->layers[i].self, session, key))
            return true;
    return false;
}

void session_key(Session *session, Key key) {
    if (session_hold_key(session, key) || session_offer_to_chore(session, key))
        return;
    Action warned = session->warned;
    session->warned = ACTION_NONE;
    session->outline.undecided = session->sequel.is_due = false;
    buf_truncate(&session->message, 0);
    Action action = keys_action(key);
    bool was_opening = session->opening.timeline;
    session_drop_opening(session);
    if (was_opening && action == ACTION_LEAVE)
        return;
    bool too_small = session->map && session->map->layout.too_small;
    if (too_small && action != ACTION_QUIT)
        return;
    if (!too_small && session->question.label)
        answer_question(session, key);
    else if (!too_small && offer_to_modes(session, key))
        return;
    else if (action == ACTION_QUIT)
        quit(session, warned == action);
    else if (action == ACTION_RESTART || action == ACTION_HOST)
        restart(session, action, warned == action);
    else if (key.code >= KEYCODE_CLICK)
        session_mouse(session, key);
    else
        act(session, action);
}
