/* Puts a screen together: the view, the modes over it, and the bottom row. */
#include "ui/session/internal.h"

#include <sys/param.h>

static bool is_moving(const Session *session) {
    return session->playing || session->following || session->seek.kind;
}

/* Whether going on is up to the program, which may be asleep or stuck. */
static bool is_waiting(const Session *session) {
    if (timeline_finish(session->timeline) || run_progress(session->run) >= 0)
        return false;
    uint32_t last = steps_last(session->steps);
    bool caught_up = session->seek.kind ? session->seek.forward && session->seek.at >= last
                                        : session->playing && session->step == last;
    return session->following || (caught_up && !session->grown);
}

/* On a long trace, it says where the search has come to. */
static void add_seeking(Buf *status, const Session *session) {
    buf_puts(status, session->seek.forward ? _("▶ seeking") : _("◀ seeking"));
    uint32_t count = timeline_count(session->timeline);
    Step reached = steps_get(session->steps, MIN(session->seek.at, steps_last(session->steps)));
    if (timeline_finish(session->timeline))
        buf_printf(status, " %d%%", (int)(100.0 * reached.position / count));
}

static const char *status_of(Session *session) {
    Buf *status = &session->status;
    buf_truncate(status, 0);
    double progress = run_progress(session->run);
    if (progress >= 0 && !family_finish(session->family)) {
        lang_add(status, _("reading {percent}%"), {"percent", NUMBER(progress * 100)});
        buf_puts(status, "   ");
    }
    if (session->present && !session->playing && !session->seek.kind)
        buf_puts(status,
                 session->scope.part ? _("‖ in the past") : _("‖ in the past: End for now"));
    else if (session->following)
        buf_puts(status, _("● following"));
    else if (is_waiting(session))
        buf_puts(status, _("● still running"));
    else if (session->seek.kind)
        add_seeking(status, session);
    else if (session_is_at_finish(session))
        buf_puts(status, timeline_is_cut(session->timeline) ? _("■ cut off") : _("■ finished"));
    else
        buf_puts(status, session->playing ? _("▶ playing") : _("‖ paused"));
    return buf_text(status);
}

unsigned session_hint_contexts(const Session *session) {
    const TraceEvent *lack = timeline_lack(family_main(session->family));
    return (session->config.from_home ? HINTS_FROM_HOME : HINTS_ALONE) |
           (lack && lack->host && lack->reason != REASON_SYNTAX ? HINTS_LACKING : 0) |
           (session->is_recording ? HINTS_RECORDING : 0) |
           (session->explore_obstacle ? HINTS_UNSTEERABLE : 0);
}

static unsigned part_hint_contexts(const Session *session) {
    unsigned contexts = session_has_parts(session) ? HINTS_HAS_OUTLINE : 0;
    if (session->outline.is_home && !session->settings.layout.guest)
        contexts = HINTS_INSIDE;
    Step step = steps_get(session->steps, session->step);
    if (step.type == STEP_OTHERS && !is_moving(session))
        contexts |= HINTS_OTHERS | (session->others_unfolded ? 0 : HINTS_OTHERS_FOLDED);
    if (steps_options(session->steps) & STEPS_OTHERS_UNFOLDED)
        contexts |= HINTS_OTHERS_UNFOLDED;
    return contexts;
}

static const char *hints_of(Session *session) {
    Step step = steps_get(session->steps, session->step);
    unsigned context = session_is_at_finish(session) ? HINTS_FINISHED : HINTS_PAUSED;
    if (is_moving(session))
        context = HINTS_PLAYING | (is_waiting(session) ? HINTS_WAITING : 0);
    else if (step.folded && step.type != STEP_OTHERS)
        context |= HINTS_FOLDED;
    buf_truncate(&session->hints, 0);
    PanelId focus = session->settings.focus;
    if (session_shows_terminal(session))
        context = HINTS_TERMINAL | HINTS_INSIDE;
    else if (focus == PANEL_RING || focus == PANEL_VARIABLES)
        context = HINTS_FOCUSED;
    else if (focus == PANEL_PAGE)
        context = HINTS_FOCUSED | (session->is_recording ? 0 : HINTS_PAGE);
    else if (focus)
        context = HINTS_FOCUSED | (focus == PANEL_SOURCE ? HINTS_SOURCE : HINTS_CALLBACKS);
    else
        context |= part_hint_contexts(session);
    if (!focus && !(steps_options(session->steps) & STEPS_NO_PAGE) &&
        timeline_find_usable_listener(session->timeline, step.position).type)
        context |= HINTS_LISTENING;
    context |= session_hint_contexts(session);
    keys_add_hints(&session->hints, context, session->canvas.columns - 2);
    return buf_text(&session->hints);
}

ViewSettings session_settings(Session *session) {
    ViewSettings settings = session->settings;
    settings.notes = session->notes;
    settings.is_terminal = session_shows_terminal(session);
    settings.process = session->narrowed ? session->process.data : NULL;
    settings.motion = session_motion(session);
    settings.is_playing = session->playing;
    settings.status = status_of(session);
    settings.hints = hints_of(session);
    for (size_t i = 0; i < session->layer_count; i++)
        if (session->layers[i].mode->configure)
            session->layers[i].mode->configure(session->layers[i].self, session, &session->canvas,
                                               &settings);
    if (session->all_panels)
        settings.layout.panels = 0;
    return settings;
}

void session_resize(Session *session, int columns, int rows) {
    if (columns != session->canvas.columns || rows != session->canvas.rows)
        canvas_reset(&session->canvas, columns, rows);
}

/* A message too long for the hint row takes the rows above it too. */
static void draw_message(Session *session, Rect row, const char *text) {
    int rows = MIN(canvas_wrap(NULL, rect_inset(row, 1, 0), BOLD(ROLE_ACCENT), text), 3);
    Rect area = {row.x, row.y + 1 - rows, row.width, rows};
    if (rows > 1)
        canvas_fill(&session->canvas, (Rect){row.x, row.y - 2, row.width, 3}, PLAIN(ROLE_TEXT),
                    " ");
    canvas_wrap(&session->canvas, rect_inset(area, 1, 0), BOLD(ROLE_ACCENT), text);
}

Canvas *session_draw(Session *session) {
    Canvas *canvas = &session->canvas;
    if (session_keeps_picture(session))
        return canvas;
    ViewSettings settings = session_settings(session);
    const char *progress = session_chore_progress(session);
    if (session->question.label || session->message.len || progress)
        settings.hints = NULL;
    const ViewMap *map = view_draw(session->view, canvas, session->step, &settings);
    session->map = map;
    if (map->layout.too_small)
        return canvas;
    if (session->settings.selected != VIEW_NO_ITEM) {
        session->settings.selected = map->selected;
        session->settings.first_item = map->first_item;
    }
    for (size_t i = 0; i < session->layer_count; i++)
        if (session->layers[i].mode->draw)
            session->layers[i].mode->draw(session->layers[i].self, session, canvas, &map->layout);
    if (session->question.label)
        prompt_draw(&session->question.prompt, canvas, rect_inset(map->layout.hints, 1, 0),
                    session->question.label);
    else if (session->message.len || progress)
        draw_message(session, map->layout.hints, progress ? progress : session->message.data);
    return canvas;
}
