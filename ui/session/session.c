/* The session's life: its runs, its steps and its modes. */
#include "ui/session/internal.h"

#include "base/mem.h"
#include "explore/explore.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* A few milliseconds' work, so that keys are heard while a long trace is read. */
    EVENTS_PER_SLICE = 32768,
    /* A part's steps also look up whose each event is. */
    PART_EVENTS_PER_SLICE = 16384,
    /* Enough for a server's workers. Each holds descriptors, and some tens of megabytes. */
    LONG_TIMELINES_AT_HAND = 16,
};

static void on_events(void *context) {
    Session *session = context;
    if (session->present && !family_finish(session->present))
        return;
    session->grown = session->outline.stale = true;
    session->host.wake(session->host.context);
}

static void tell_modes(Session *session, bool anew) {
    /* From the top, because a mode may take itself off. */
    for (size_t i = session->layer_count; i-- > 0;)
        if (session->layers[i].mode->changed)
            session->layers[i].mode->changed(session->layers[i].self, session, anew);
}

/* Returns whether the steps have caught up. */
static bool update_steps(Session *session) {
    return steps_update(session->steps,
                        session->scope.part ? PART_EVENTS_PER_SLICE : EVENTS_PER_SLICE);
}

static void make_steps(Session *session, unsigned options) {
    session_discard(session, (Rubbish){.steps = session->steps});
    session->steps = steps_new_within(session->timeline, options, session->scope.part);
    if (session->view)
        view_set_steps(session->view, session->steps);
    else
        session->view = view_new(session->steps);
    session->map = NULL;
    session->step = session->position = 0;
    session->motion_ms = 0;
    session->grown = true;
}

static void set_timeline(Session *session, Timeline *timeline) {
    if (timeline == session->timeline)
        return;
    if (session->notes)
        notes_free(session->notes);
    session_discard(session, (Rubbish){.view = session->view});
    session->view = session_take_opened_view(session, timeline);
    session->timeline = timeline;
    session->notes = notes_new(timeline);
}

void session_turn_to(Session *session, Timeline *timeline) {
    session_go(session, session->step);
    set_timeline(session, timeline);
    make_steps(session, steps_options(session->steps));
    tell_modes(session, true);
    session_catch_up(session);
}

/* A run that gave way to another host is not worth comparing with. */
static int start_run(Session *session, bool keeps_last, Buf *error) {
    RunOptions options = session->config.run;
    options.host_key = (char)keys_binding(ACTION_HOST)->codes[0];
    TimelineText old_notes =
        session->family ? timeline_notes(family_main(session->family)) : (TimelineText){0};
    char *notes = old_notes.len ? mem_dup(old_notes.text, old_notes.len) : NULL;
    options.notes = notes ? notes : options.notes;
    Family *family = family_new();
    /* Under --last none grows long, and only those that are put away can go. */
    family_keep_out(family, options.last_us ? 0 : LONG_TIMELINES_AT_HAND);
    Run *run = run_start(session->loop, &options, family, on_events, session, error);
    free(notes);
    if (!run) {
        family_free(family);
        return -1;
    }

    run_set_mover(run, session_note_present);
    run_free(session->run);
    session_cancel_answer(session);
    session_drop_opening(session);
    session_discard(session, (Rubbish){.family = session->present});
    session->present = NULL;
    session_leave_scope(session);
    session_drop_outline(session);
    Family *dropped = keeps_last ? session->previous : session->family;
    session->previous = keeps_last ? session->family : session->previous;
    session->host_is_settled = false;
    session->explore_obstacle = explore_obstacle(&options);
    session->family = family;
    session->run = run;
    set_timeline(session, family_main(family));
    session->wanted_whole = false;
    make_steps(session, session->steps ? steps_options(session->steps) : 0);
    tell_modes(session, true);
    session_discard(session, (Rubbish){.family = dropped});
    /* Whoever paused at the start of a server would soon be left behind. */
    session->following |=
        options.last_us && options.clock == TRACE_CLOCK_REAL && !session->config.play;
    return 0;
}

void session_restart(Session *session) {
    Buf error = {0};
    session_go(session, session->step);
    if (start_run(session, true, &error) < 0)
        session_tell(session, buf_text(&error));
    buf_done(&error);
    session->host.wake(session->host.context);
}

void session_restart_changed(Session *session) {
    RunOptions *options = &session->config.run;
    options->host = session->first.host;
    options->clock = session->first.clock;
    options->limits = session->first.limits;
    options->moves_to = session->first.moves_to;
    options->schedule = NULL;
    options->failed_hosts = 0;
    session_restart(session);
}

void session_use_next_host(Session *session) {
    RunOptions *options = &session->config.run;
    RunOptions before = *options;
    hosts_use_next(options, session->family);
    session_go(session, session->step);
    if (start_run(session, true, &session->message) == 0) {
        session->first = *options;
        session->has_other_host = true;
        session_tell(session, options->host == HOST_NODE ? _("This is a new run, on Node.")
                              : options->host == HOST_BROWSER
                                  ? _("This is a new run, in the browser model.")
                                  : _("This is a new run, on the built-in loop."));
    } else {
        before.failed_hosts |= HOST_BIT(options->host);
        *options = before;
    }
    session->host.wake(session->host.context);
}

/* Once the run is over, it may turn out to have been on the wrong host. */
static void choose_host(Session *session) {
    if (session->host_is_settled || !family_finish(session_run_family(session)))
        return;
    session->host_is_settled = true;
    Buf remark = {0};
    bool again = hosts_choose(&session->config.run, session_run_family(session), &remark);
    if (remark.len)
        session_tell(session, again ? _("{sentence}.") : _("{sentence}. Press H if it should."),
                     {"sentence", remark.data});
    if (again) {
        session->seek.kind = SEEK_NONE;
        buf_truncate(&remark, 0);
        if (start_run(session, false, &remark) < 0)
            session_tell(session, buf_text(&remark));
    }
    buf_done(&remark);
}

/* Someone who was looking at the end wants to see how it ends now, even if a save in between did
 * not parse. */
static void on_saved(void *context) {
    Session *session = context;
    TraceEvent why;
    if (!session_failed(session, &why))
        session->watches_end =
            session->following || (session->step && session->step == steps_last(session->steps));
    session_tell(session, _("The file has changed, so this is a new run."));
    session_restart_changed(session);
    session->following = session->watches_end;
    session->playing = !session->watches_end && session->config.play;
}

Session *session_new(uv_loop_t *loop, const SessionConfig *config, SessionHost host, Buf *error) {
    Session *session = mem_alloc(1, sizeof *session);
    session->loop = loop;
    session->host = host;
    session->config = *config;
    session->config.run.variables = true;
    session->is_recording = run_options_is_recording(&config->run);
    session->first = session->config.run;
    session->settings = (ViewSettings){.speed = config->speed > 0 ? config->speed : 1,
                                       .selected = VIEW_NO_ITEM,
                                       .breakpoints = &session->breakpoints};
    if (start_run(session, true, error) < 0) {
        free(session);
        return NULL;
    }
    session->playing = config->play;
    session->unfolded = config->unfolded;
    session->arriving = true;
    if (config->only && strcmp(config->only, "all") != 0)
        session->awaited.only = config->only;
    session->outline.undecided = session->is_recording || !config->run.path;
    if (config->watch) {
        session->watch = watch_new(loop, on_saved, session);
        if (config->run.path)
            watch_add(session->watch, config->run.path);
    }
    return session;
}

void session_stop_program(Session *session) {
    const TraceEvent *begin = timeline_begin(family_main(session->family));
    if (family_finish(session_run_family(session)) || !begin || begin->clock != TRACE_CLOCK_REAL)
        return;
    watch_free(session->watch);
    session->watch = NULL;
    Buf ignored = {0};
    run_stop(session->run);
    run_wait(session->run, &ignored);
    buf_done(&ignored);
}

void session_free(Session *session) {
    if (!session)
        return;
    while (session->layer_count)
        session_remove(session, session->layers[session->layer_count - 1].self);
    free(session->layers);
    session_cancel_chore(session);
    session_drop_opening(session);
    watch_free(session->watch);
    run_free(session->run);
    view_free(session->view);
    steps_free(session->steps);
    notes_free(session->notes);
    session_drop_outline(session);
    session_stop_awaiting(session);
    prompt_done(&session->outline.filter);
    session_discard(session, (Rubbish){.family = session->family});
    session_discard(session, (Rubbish){.family = session->present});
    session_discard(session, (Rubbish){.family = session->previous});
    session_drop_edited_copy(session);
    session_drop_inputs(session);
    breakpoints_done(&session->breakpoints);
    canvas_done(&session->canvas);
    prompt_done(&session->question.prompt);
    free(session->question.label);
    free(session->source);
    free(session->schedule);
    Buf *texts[] = {&session->search,    &session->message, &session->status, &session->hints,
                    &session->save_path, &session->process, &session->refusal};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buf_done(texts[i]);
    free(session);
}

bool session_failed(const Session *session, TraceEvent *why) {
    const Timeline *timeline = family_main(session->family);
    const TraceEvent *finish = family_finish(session->family);
    if (!finish || timeline_run_count(timeline) > 0)
        return false;
    bool has_error = timeline_console_count(timeline) > 0;
    *why = has_error ? timeline_event(timeline, timeline_console_event(timeline, 0)) : *finish;
    return why->reason == REASON_SYNTAX || why->reason == REASON_FAULT;
}

void session_fit_steps(Session *session) {
    unsigned options = layout_step_options(session_settings(session).layout.panels) |
                       (session->unfolded ? STEPS_UNFOLDED : 0);
    if (session->others_unfolded && session->scope.part)
        options |= STEPS_OTHERS_UNFOLDED;
    if (session->narrowed && !session_shows_terminal(session))
        options |= STEPS_OWN_CLOCK;
    if (options == steps_options(session->steps))
        return;
    bool under_way = session->seek.kind == SEEK_EVENT;
    bool at_start = session->step == 0 && !under_way;
    uint32_t event =
        under_way ? session->seek.event : steps_get(session->steps, session->step).event;
    make_steps(session, options);
    update_steps(session);
    bool playing = session->playing;
    if (!at_start)
        session_go_to_event(session, event);
    session->playing = playing && !session->seek.kind;
    tell_modes(session, true);
}

void session_catch_up(Session *session) {
    if (!session->grown)
        return;
    choose_host(session);
    notes_update(session->notes);
    session_fit_steps(session);
    session->grown = !update_steps(session);
    session->step = MIN(session->step, steps_last(session->steps));
    view_prepare(session->view);
    const Timeline *timeline = session->timeline;
    for (uint32_t i = 0; session->watch && i < timeline_source_count(timeline); i++)
        watch_add(session->watch, timeline_string(timeline, timeline_source_file(timeline, i)));
    TraceEvent why;
    if (!session->narrowed && session_failed(session, &why))
        session_go(session, 1);
    tell_modes(session, false);
}

void session_push(Session *session, const Mode *mode, void *self) {
    session->layers = mem_reserve(session->layers, &session->layer_capacity,
                                  session->layer_count + 1, sizeof(Layer));
    session->layers[session->layer_count++] = (Layer){mode, self};
}

void session_remove(Session *session, void *self) {
    for (size_t i = 0; i < session->layer_count; i++) {
        Layer layer = session->layers[i];
        if (layer.self != self)
            continue;
        session->layer_count--;
        memmove(&session->layers[i], &session->layers[i + 1],
                (session->layer_count - i) * sizeof(Layer));
        if (layer.mode->free)
            layer.mode->free(self);
        return;
    }
}

bool session_is_varied(const Session *session) {
    const RunOptions *run = &session->config.run;
    return session->has_other_host || run->schedule != session->first.schedule ||
           run->clicks != session->first.clicks;
}

bool session_is_at_finish(const Session *session) {
    return session->step == steps_last(session->steps) && steps_complete(session->steps);
}

const char *session_edited_source(const Session *session) {
    return session->source;
}

bool session_from_home(const Session *session) {
    return session->config.from_home;
}

Timeline *session_timeline(const Session *session) {
    return session->timeline;
}

Notes *session_notes(const Session *session) {
    return session->notes;
}

const Steps *session_steps(const Session *session) {
    return session->steps;
}

uint32_t session_step(const Session *session) {
    return session->step;
}

const State *session_state(Session *session, uint32_t step) {
    return view_state(session->view, step);
}

void session_show_message(Session *session, const char *text, const Slot *slots) {
    buf_truncate(&session->message, 0);
    lang_fill(&session->message, text, slots);
}

void session_ask(Session *session, const char *label, const char *initial, SessionAnswer *answer,
                 void *context) {
    Question *question = &session->question;
    session_go(session, session->step);
    free(question->label);
    question->label = mem_strdup(label);
    question->answer = answer;
    question->context = context;
    prompt_set(&question->prompt, initial ? initial : "");
}

void session_mark_unsaved(Session *session) {
    session->unsaved = true;
    session->unsaved_elsewhere |= session->timeline != family_main(session->family);
}

bool session_wants_to_quit(const Session *session) {
    return session->quitting;
}
