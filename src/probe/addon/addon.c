/* The functions that the preload calls. preload/addon.js describes each one. */
#include "addon/errors.h"
#include "addon/js.h"
#include "addon/outgoing.h"
#include "addon/parts.h"
#include "addon/probe.h"
#include "addon/process.h"
#include "addon/resources.h"
#include "base/mem.h"
#include "platform/platform.h"
#include "trace/schedule.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_ARGS = 7
};

typedef struct {
    napi_env env;
    Probe *probe;
    napi_value args[MAX_ARGS]; /* undefined past those that were passed */
} Call;

typedef struct {
    const char *name;
    napi_value (*function)(const Call *call);
    bool before_start; /* it may be called with no trace under way */
} Export;

static uint64_t id_arg(const Call *call, int index) {
    return js_to_id(call->env, call->args[index]);
}

static bool bool_arg(const Call *call, int index) {
    return js_to_bool(call->env, call->args[index]);
}

static napi_value boolean(const Call *call, bool truth) {
    napi_value value = NULL;
    napi_get_boolean(call->env, truth, &value);
    return value;
}

static napi_ref keep_function(const Call *call, napi_value object, const char *name) {
    napi_ref function = NULL;
    napi_create_reference(call->env, js_field(call->env, object, name), 1, &function);
    return function;
}

static napi_value fail(const Call *call, const char *problem, const char *detail) {
    Buf message = {0};
    buf_printf(&message, "%s: %s", problem, detail);
    napi_throw_error(call->env, NULL, message.data);
    buf_done(&message);
    return NULL;
}

static Buf text_arg(const Call *call, int index) {
    Buf text = {0};
    js_to_bytes(call->env, call->args[index], &text);
    buf_puts(&text, "");
    return text;
}

static napi_value restart(const Call *call) {
    Buf texts[] = {text_arg(call, 0), text_arg(call, 1), text_arg(call, 2)};
    Buf *words = &texts[1];
    char **argv = mem_alloc(words->len + 2, sizeof *argv);
    for (size_t at = 0, count = 0; at <= words->len; at += strlen(words->data + at) + 1)
        argv[count++] = words->data + at;
    platform_restart(texts[0].data, argv, texts[2].data);
    fail(call, "it cannot start again with the NODE_OPTIONS of --env-file", strerror(errno));
    free(argv);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buf_done(&texts[i]);
    return NULL;
}

static napi_value announce(const Call *call) {
    Buf address = text_arg(call, 0);
    Buf name = text_arg(call, 1);
    bool tells_exit = kin_announce(call->probe, address.data,
                                   (DoorCall){.thread = (uint32_t)id_arg(call, 2),
                                              .parent_pid = (int32_t)id_arg(call, 3),
                                              .parent_thread = (uint32_t)id_arg(call, 4),
                                              .spawn = (uint32_t)id_arg(call, 5)},
                                   name.data);
    buf_done(&address);
    buf_done(&name);
    return boolean(call, tells_exit);
}

static napi_value tell_failure(const Call *call) {
    Probe *probe = call->probe;
    Buf problem = text_arg(call, 0);
    kin_tell(probe,
             (DoorCall){.purpose = DOOR_FAILED, .pid = getpid(), .thread = probe->kin.thread},
             problem.data);
    buf_done(&problem);
    return NULL;
}

static napi_value tell_detached(const Call *call) {
    Buf name = text_arg(call, 1);
    kin_tell(call->probe, (DoorCall){.purpose = DOOR_DETACHED, .pid = (int32_t)id_arg(call, 0)},
             name.data);
    buf_done(&name);
    return NULL;
}

static napi_value tell_end(const Call *call) {
    kin_tell(call->probe,
             (DoorCall){.pid = (int32_t)id_arg(call, 0),
                        .thread = (uint32_t)id_arg(call, 1),
                        .purpose = bool_arg(call, 2) ? DOOR_KILLED : DOOR_EXITED,
                        .code = (uint32_t)id_arg(call, 3),
                        .signal = (uint32_t)id_arg(call, 4)},
             "");
    return NULL;
}

static napi_value attach(const Call *call) {
    const char *missing = v8_load(&call->probe->v8, call->env);
    if (missing)
        return fail(call, "its V8 lacks a function", missing);
    Buf file = text_arg(call, 0);
    Buf error = {0};
    bool attached = kin_attach(call->probe, file.data, &error);
    napi_value result =
        error.len ? fail(call, "the trace cannot be reached", error.data) : boolean(call, attached);
    buf_done(&file);
    buf_done(&error);
    return result;
}

static napi_value claim_output(const Call *call) {
    kin_claim_output(call->probe, (uint32_t)id_arg(call, 0));
    return NULL;
}

static napi_value note_spawn(const Call *call) {
    bool by_user = false;
    napi_value sequence =
        js_number(call->env, kin_note_spawn(call->probe, bool_arg(call, 0), &by_user));
    napi_value result = NULL;
    napi_create_object(call->env, &result);
    napi_set_named_property(call->env, result, "sequence", sequence);
    uint64_t path = paths_next(call->probe, paths_current(call->probe), KIND_CHILD);
    napi_set_named_property(call->env, result, "path", js_number(call->env, (double)(path >> 32)));
    napi_set_named_property(call->env, result, "byUser", boolean(call, by_user));
    return result;
}

static napi_value note_message(const Call *call, TraceType type) {
    Buf channel = text_arg(call, 0);
    kin_note_message(call->probe, type, &channel, (uint32_t)id_arg(call, 1));
    buf_done(&channel);
    return NULL;
}

static napi_value note_send(const Call *call) {
    return note_message(call, TRACE_SEND);
}

static napi_value note_delivery(const Call *call) {
    return note_message(call, TRACE_DELIVER);
}

static void leave_thread(void *data) {
    probe_leave(data);
}

static napi_value start(const Call *call) {
    napi_env env = call->env;
    Probe *probe = call->probe;
    napi_value options = call->args[0];
    napi_get_uv_event_loop(env, &probe->loop);
    probe->detail = js_to_bool(env, js_field(env, options, "stacks")) ? DETAIL_FULL : DETAIL_TASKS;
    probe->lines.are_wanted = js_to_bool(env, js_field(env, options, "hasLines"));
    probe->places.describe = keep_function(call, options, "describe");
    probe->places.locate = keep_function(call, options, "locate");
    probe->places.name_call = keep_function(call, options, "nameCall");
    probe->places.text_of = keep_function(call, options, "textOf");
    probe->stamps.notice = keep_function(call, options, "noticeContext");
    probe->pledges.name_maker = keep_function(call, options, "nameMaker");
    probe->pledges.preview = keep_function(call, options, "preview");
    if (js_to_bool(env, js_field(env, options, "readQueueLength")))
        v8_find_queue_length(&probe->v8);

    js_to_bytes(env, js_field(env, options, "home"), &probe->stalls.spots.home);
    js_to_bytes(env, js_field(env, options, "folder"), &probe->stalls.spots.folder);

    TraceString main_file = probe_intern(probe, js_field(env, options, "mainFile"));
    Buf version = {0};
    js_to_bytes(env, js_field(env, options, "version"), &version);
    bool is_entry = js_to_bool(env, js_field(env, options, "isEntry"));
    probe_start(probe, main_file, is_entry, buf_text(&version));
    buf_done(&version);
    napi_add_env_cleanup_hook(env, leave_thread, probe);
    return NULL;
}

static napi_value steer(const Call *call) {
    Buf schedule = text_arg(call, 0);
    Buf entry = text_arg(call, 3);
    uint32_t spawn = (uint32_t)id_arg(call, 2);
    paths_start(call->probe, spawn, entry.data);
    operations_start(call->probe, schedule.data, bool_arg(call, 1), spawn != 0);
    buf_done(&schedule);
    buf_done(&entry);
    return NULL;
}

static napi_value note_descriptor(const Call *call) {
    operations_note_descriptor(call->probe, id_arg(call, 0),
                               (int)js_to_number(call->env, call->args[1]), id_arg(call, 2));
    return NULL;
}

static napi_value note_child(const Call *call) {
    operations_note_child(call->probe, id_arg(call, 0), (pid_t)id_arg(call, 1));
    return NULL;
}

static napi_value intern(const Call *call) {
    return js_number(call->env, probe_intern(call->probe, call->args[0]));
}

static napi_value source(const Call *call) {
    Probe *probe = call->probe;
    TraceEvent event = {.type = TRACE_SOURCE, .site.file = probe_intern(probe, call->args[0])};
    Buf text = {0};
    js_to_bytes(call->env, call->args[1], &text);
    event.text = buf_text(&text);
    event.text_len = text.len;
    probe_emit(probe, &event);
    buf_done(&text);
    return NULL;
}

static napi_value init(const Call *call) {
    resources_init(call->probe, &(Resource){.async_id = id_arg(call, 0),
                                            .type = (ResourceType)id_arg(call, 1),
                                            .kind = (TraceKind)id_arg(call, 2),
                                            .callback = call->args[3],
                                            .trigger_id = id_arg(call, 4),
                                            .earlier_id = id_arg(call, 5),
                                            .is_pooled = js_to_bool(call->env, call->args[6]),
                                            .ref = true});
    return NULL;
}

static napi_value init_scheduled(const Call *call, ResourceType type, TraceKind kind) {
    resources_init(call->probe, &(Resource){.async_id = id_arg(call, 0),
                                            .type = type,
                                            .kind = kind,
                                            .callback = call->args[1],
                                            .ref = true});
    return NULL;
}

static napi_value init_tick(const Call *call) {
    return init_scheduled(call, RESOURCE_TICK, KIND_TICK);
}

static napi_value init_immediate(const Call *call) {
    return init_scheduled(call, RESOURCE_IMMEDIATE, KIND_IMMEDIATE);
}

static napi_value init_timer(const Call *call) {
    resources_init(call->probe,
                   &(Resource){.async_id = id_arg(call, 0),
                               .type = RESOURCE_TIMER,
                               .kind = bool_arg(call, 1) ? KIND_INTERVAL : KIND_TIMEOUT,
                               .callback = call->args[2],
                               .ref = bool_arg(call, 3),
                               .delay_ms = js_to_number(call->env, call->args[4]),
                               .asked_ms = js_to_number(call->env, call->args[5])});
    return NULL;
}

static napi_value before(const Call *call) {
    uint64_t ended_id = id_arg(call, 1);
    if (ended_id)
        resources_after(call->probe, ended_id);
    return resources_before(call->probe, id_arg(call, 0)) ? NULL : boolean(call, true);
}

static napi_value after(const Call *call) {
    resources_after(call->probe, id_arg(call, 0));
    return NULL;
}

static napi_value destroy(const Call *call) {
    resources_destroy(call->probe, id_arg(call, 0));
    return NULL;
}

static napi_value clear(const Call *call) {
    resources_clear(call->probe, id_arg(call, 0));
    return NULL;
}

static napi_value refresh(const Call *call) {
    resources_refresh(call->probe, id_arg(call, 0));
    return NULL;
}

static napi_value set_ref(const Call *call) {
    resources_set_ref(call->probe, id_arg(call, 0), bool_arg(call, 1));
    return NULL;
}

static napi_value close_handle(const Call *call) {
    resources_close(call->probe, id_arg(call, 0), bool_arg(call, 1));
    return NULL;
}

static napi_value then(const Call *call) {
    promises_then(call->probe, &(PromisesThen){.promise = call->args[0],
                                               .derived = call->args[1],
                                               .on_fulfilled = call->args[2],
                                               .on_rejected = call->args[3],
                                               .callback = call->args[4],
                                               .api = (TraceString)id_arg(call, 5)});
    return NULL;
}

static napi_value enter_vm(const Call *call) {
    return js_number(call->env, (double)promises_enter_vm(call->probe));
}

static napi_value leave_vm(const Call *call) {
    promises_leave_vm(call->probe, id_arg(call, 0));
    return NULL;
}

static napi_value join(const Call *call) {
    pledges_join(call->probe, (TraceString)id_arg(call, 0));
    return NULL;
}

static napi_value unhandled(const Call *call) {
    pledges_report_unhandled(call->probe, call->args[0]);
    return NULL;
}

static napi_value chance(const Call *call) {
    process_read_chance(call->probe, (TraceReason)id_arg(call, 0));
    return NULL;
}

static napi_value lean(const Call *call) {
    double number = 0;
    napi_get_value_double(call->env, call->args[2], &number);
    return js_number(call->env, schedule_lean((uint32_t)id_arg(call, 0), id_arg(call, 1), number));
}

static napi_value running_task(const Call *call) {
    probe_observe(call->probe);
    return js_number(call->env, runs_current_id(call->probe));
}

static napi_value miss_abort(const Call *call) {
    runs_miss(call->probe, (TraceTask)id_arg(call, 0), REASON_ABORT);
    return NULL;
}

static napi_value call_exit(const Call *call) {
    process_call_exit(call->probe);
    return NULL;
}

static napi_value output(const Call *call) {
    Buf text = {0};
    js_to_bytes(call->env, call->args[1], &text);
    if (text.len)
        process_output(call->probe, id_arg(call, 0) == 1 ? STREAM_STDOUT : STREAM_STDERR, &text,
                       js_to_bool(call->env, call->args[2]));
    buf_done(&text);
    return NULL;
}

static napi_value error(const Call *call) {
    Buf text = {0};
    js_to_bytes(call->env, call->args[0], &text);
    TraceEvent event = {.type = TRACE_ERROR,
                        .text = buf_text(&text),
                        .text_len = text.len,
                        .reason = (TraceReason)id_arg(call, 1),
                        .caught = bool_arg(call, 2),
                        .internal = bool_arg(call, 6),
                        .site = {probe_intern(call->probe, call->args[3]),
                                 (uint32_t)id_arg(call, 4), (uint32_t)id_arg(call, 5)}};
    process_error(call->probe, &event);
    buf_done(&text);
    return NULL;
}

static napi_value frames_of(const Call *call) {
    return errors_frames(call->probe, call->args[0]);
}

static napi_value position_of(const Call *call) {
    return errors_position(call->probe, call->args[0]);
}

static napi_value enter_exit(const Call *call) {
    process_enter_exit(call->probe, bool_arg(call, 0));
    return NULL;
}

static napi_value start_hook(const Call *call) {
    process_start_hook(call->probe, probe_intern(call->probe, call->args[0]), call->args[1]);
    return NULL;
}

static napi_value end_hook(const Call *call) {
    process_end_hook(call->probe);
    return NULL;
}

static const Place *find_user_place(Probe *probe) {
    Sample sample;
    stack_sample(probe, STACK_REACH_IO, &sample);
    return sample.user;
}

static napi_value here(const Call *call) {
    const Place *place = find_user_place(call->probe);
    napi_value value = NULL;
    if (place)
        napi_create_external(call->env, (void *)place, NULL, NULL, &value);
    return value;
}

/* A function, or what here() returned. */
static const Place *place_arg(const Call *call, int index) {
    void *place = NULL;
    if (napi_get_value_external(call->env, call->args[index], &place) == napi_ok)
        return place;
    return places_of_function(call->probe, call->args[index]);
}

static napi_value begin_part(const Call *call) {
    Buf name = text_arg(call, 1);
    TraceEvent event = {.part_kind = (TracePartKind)id_arg(call, 0),
                        .text = name.data,
                        .text_len = name.len,
                        .outer = (TracePart)id_arg(call, 2)};
    const Place *place = place_arg(call, 3);
    if (places_is_user(place))
        event.site = place->site;
    TracePart part = parts_begin(call->probe, &event);
    buf_done(&name);
    return js_number(call->env, part);
}

static napi_value end_part(const Call *call) {
    Buf message = text_arg(call, 3);
    parts_end(call->probe, &(TraceEvent){.part = (TracePart)id_arg(call, 0),
                                         .verdict = (TraceVerdict)id_arg(call, 1),
                                         .code = (uint32_t)id_arg(call, 2),
                                         .text = message.data,
                                         .text_len = message.len});
    buf_done(&message);
    return NULL;
}

static napi_value reopen_part(const Call *call) {
    parts_reopen(call->probe, (TracePart)id_arg(call, 0));
    return NULL;
}

static napi_value take_over(const Call *call) {
    parts_take_over(call->probe, (TracePart)id_arg(call, 0));
    return NULL;
}

static napi_value set_spare(const Call *call) {
    probe_observe(call->probe);
    TraceStage stage = bool_arg(call, 0) ? STAGE_BEGIN : STAGE_END;
    probe_emit(call->probe, &(TraceEvent){.type = TRACE_SPARE, .stage = stage});
    return NULL;
}

static napi_value current_part(const Call *call) {
    return js_number(call->env, parts_current(call->probe));
}

static napi_value unseen(const Call *call) {
    Probe *probe = call->probe;
    probe_observe(probe);
    const Place *place = find_user_place(probe);
    probe_emit(probe, &(TraceEvent){.type = TRACE_UNSEEN,
                                    .reason = (TraceReason)id_arg(call, 0),
                                    .part = (TracePart)id_arg(call, 1),
                                    .api = probe_intern(probe, call->args[2]),
                                    .site = place ? place->site : (TraceSite){0}});
    return NULL;
}

static napi_value enter_part(const Call *call) {
    return js_number(call->env, parts_enter(call->probe, (TracePart)id_arg(call, 0)));
}

static napi_value assign_part(const Call *call) {
    parts_assign(call->probe, id_arg(call, 0), (TracePart)id_arg(call, 1));
    return NULL;
}

static napi_value begin_request(const Call *call) {
    Probe *probe = call->probe;
    Buf name = text_arg(call, 0);
    TracePart part = parts_begin(
        probe, &(TraceEvent){.part_kind = PART_REQUEST, .text = name.data, .text_len = name.len});
    buf_done(&name);
    parts_enter(probe, part);
    parts_assign(probe, id_arg(call, 1), part);
    parts_assign(probe, id_arg(call, 2), part);
    return js_number(call->env, part);
}

static napi_value finish_request(const Call *call) {
    TracePart part = (TracePart)id_arg(call, 0);
    parts_enter(call->probe, part);
    parts_end(call->probe, &(TraceEvent){.part = part, .code = (uint32_t)id_arg(call, 1)});
    return NULL;
}

static napi_value note_write(const Call *call) {
    sharing_note_write(call->probe, id_arg(call, 0));
    return NULL;
}

static napi_value add_scope(const Call *call) {
    sharing_add_scope(call->probe, id_arg(call, 0));
    return NULL;
}

static napi_value begin_outgoing(const Call *call) {
    Buf name = text_arg(call, 0);
    TraceEvent event = {.stage = STAGE_BEGIN, .text = name.data, .text_len = name.len};
    uint32_t sequence = outgoing_note(call->probe, &event, id_arg(call, 1));
    buf_done(&name);
    return js_number(call->env, sequence);
}

static napi_value carry_outgoing(const Call *call) {
    TraceEvent event = {.stage = STAGE_ENTER, .sequence = (uint32_t)id_arg(call, 0)};
    outgoing_note(call->probe, &event, id_arg(call, 1));
    return NULL;
}

static napi_value end_outgoing(const Call *call) {
    Buf problem = text_arg(call, 2);
    TraceEvent event = {.stage = STAGE_END,
                        .sequence = (uint32_t)id_arg(call, 0),
                        .code = (uint32_t)id_arg(call, 1),
                        .text = problem.data,
                        .text_len = problem.len};
    outgoing_note(call->probe, &event, 0);
    buf_done(&problem);
    return NULL;
}

static napi_value start_lines(const Call *call) {
    lines_start(call->probe, call->args[0]);
    return NULL;
}

static napi_value add_place(const Call *call) {
    Probe *probe = call->probe;
    Place place = {.owner = OWNER_USER,
                   .name = probe_intern(probe, call->args[0]),
                   .site = {probe_intern(probe, call->args[1]), (uint32_t)id_arg(call, 2),
                            (uint32_t)id_arg(call, 3)},
                   .top_level = bool_arg(call, 4),
                   .pauses = id_arg(call, 5) > 0,
                   .yields_later = id_arg(call, 5) > 1,
                   .function = places_kept(probe, id_arg(call, 6)),
                   .is_rewritten = true};
    return js_number(call->env, places_add(probe, place));
}

static uint32_t frame_arg(const Call *call) {
    return (uint32_t)id_arg(call, 0);
}

static const Place *kept_arg(const Call *call, int index) {
    return places_kept(call->probe, id_arg(call, index));
}

static napi_value enter_frame(const Call *call) {
    Buf arguments = {0};
    js_to_bytes(call->env, call->args[2], &arguments);
    lines_enter(call->probe, frame_arg(call), kept_arg(call, 1), &arguments);
    buf_done(&arguments);
    return NULL;
}

static napi_value step(const Call *call) {
    return boolean(call, lines_step(call->probe, frame_arg(call), kept_arg(call, 1)));
}

static napi_value resume_frame(const Call *call) {
    lines_resume(call->probe, frame_arg(call), (TraceReason)id_arg(call, 1), kept_arg(call, 2));
    return NULL;
}

static napi_value leave_frame(const Call *call) {
    TraceReason reason = (TraceReason)id_arg(call, 1);
    return js_number(call->env,
                     lines_leave(call->probe, frame_arg(call), reason, kept_arg(call, 2)));
}

static napi_value variables(const Call *call) {
    Buf json = text_arg(call, 1);
    lines_show_variables(call->probe, frame_arg(call), &json);
    buf_done(&json);
    return NULL;
}

static napi_value tell_sampled(const Call *call) {
    Buf why = text_arg(call, 1);
    lines_tell_sampled(call->probe, probe_intern(call->probe, call->args[0]), &why);
    buf_done(&why);
    return NULL;
}

/* NULL stands for undefined. */
static napi_value list_of(const Call *call, uint32_t count, const napi_value *items) {
    napi_value list = NULL;
    napi_create_array(call->env, &list);
    for (uint32_t i = 0; i < count; i++) {
        if (items[i])
            napi_set_element(call->env, list, i, items[i]);
    }
    return list;
}

static napi_value caller_of(const Call *call) {
    const V8 *v8 = &call->probe->v8;
    V8Handle *frame = stack_caller(call->probe, (int)id_arg(call, 0));
    if (!frame)
        return NULL;
    napi_value facts[] = {v8->frame_script_name(frame), v8->frame_function_name(frame),
                          js_number(call->env, v8->frame_script_id(frame))};
    return list_of(call, COUNT_OF(facts), facts);
}

static napi_value is_nodes(const Call *call) {
    const Place *place = places_of_function(call->probe, call->args[0]);
    return boolean(call, place && place->owner > OWNER_PROBE && place->owner < OWNER_PACKAGE);
}

static napi_value read_promise(const Call *call) {
    const V8 *v8 = &call->probe->v8;
    V8PromiseState state = v8->promise_state(call->args[0]);
    napi_value facts[] = {js_number(call->env, state),
                          state == V8_PENDING ? NULL : v8->promise_result(call->args[0])};
    return list_of(call, COUNT_OF(facts), facts);
}

static napi_value disguise(const Call *call) {
    disguise_start(call->probe, call->args[0], call->args[1]);
    if (bool_arg(call, 2))
        disguise_deepen_stack(call->probe);
    return NULL;
}

static napi_value is_formatting(const Call *call) {
    return boolean(call, call->probe->disguise.formatting > 0);
}

static napi_value tidy_last_words(const Call *call) {
    disguise_last_words(call->probe);
    return NULL;
}

static const Export EXPORTS[] = {
    {"restart", restart, true},
    {"announce", announce, true},
    {"tellFailure", tell_failure, true},
    {"tellDetached", tell_detached, true},
    {"tellEnd", tell_end, true},
    {"attach", attach, true},
    {"claimOutput", claim_output, false},
    {"noteSpawn", note_spawn, false},
    {"noteSend", note_send, false},
    {"noteDelivery", note_delivery, false},
    {"start", start, false},
    {"steer", steer, false},
    {"noteDescriptor", note_descriptor, false},
    {"noteChild", note_child, false},
    {"intern", intern, false},
    {"source", source, false},
    {"init", init, false},
    {"initTick", init_tick, false},
    {"initImmediate", init_immediate, false},
    {"initTimer", init_timer, false},
    {"before", before, false},
    {"after", after, false},
    {"destroy", destroy, false},
    {"clear", clear, false},
    {"refresh", refresh, false},
    {"setRef", set_ref, false},
    {"close", close_handle, false},
    {"then", then, false},
    {"join", join, false},
    {"unhandled", unhandled, false},
    {"chance", chance, false},
    {"lean", lean, true},
    {"currentTask", running_task, false},
    {"missAbort", miss_abort, false},
    {"callExit", call_exit, false},
    {"enterVm", enter_vm, false},
    {"leaveVm", leave_vm, false},
    {"output", output, false},
    {"error", error, false},
    {"framesOf", frames_of, false},
    {"positionOf", position_of, false},
    {"enterExit", enter_exit, false},
    {"startHook", start_hook, false},
    {"endHook", end_hook, false},
    {"beginPart", begin_part, false},
    {"endPart", end_part, false},
    {"here", here, false},
    {"reopenPart", reopen_part, false},
    {"takeOver", take_over, false},
    {"setSpare", set_spare, false},
    {"currentPart", current_part, false},
    {"unseen", unseen, false},
    {"enterPart", enter_part, false},
    {"assignPart", assign_part, false},
    {"beginRequest", begin_request, false},
    {"finishRequest", finish_request, false},
    {"noteWrite", note_write, false},
    {"addScope", add_scope, false},
    {"beginOutgoing", begin_outgoing, false},
    {"carryOutgoing", carry_outgoing, false},
    {"endOutgoing", end_outgoing, false},
    {"startLines", start_lines, false},
    {"addPlace", add_place, false},
    {"enterFrame", enter_frame, false},
    {"step", step, false},
    {"resumeFrame", resume_frame, false},
    {"leaveFrame", leave_frame, false},
    {"variables", variables, false},
    {"tellSampled", tell_sampled, false},
    {"callerOf", caller_of, false},
    {"isNodes", is_nodes, false},
    {"readPromise", read_promise, false},
    {"disguise", disguise, false},
    {"isFormatting", is_formatting, true},
    {"tidyLastWords", tidy_last_words, true},
};

static napi_value dispatch(napi_env env, napi_callback_info info) {
    Call call = {.env = env};
    size_t count = MAX_ARGS;
    void *data = NULL;
    void *instance = NULL;
    napi_get_cb_info(env, info, &count, call.args, NULL, &data);
    napi_get_instance_data(env, &instance);
    const Export *export = data;
    call.probe = instance;
    if (!export->before_start && (!call.probe->writer || call.probe->closed))
        return NULL;
    /* With nobody to read the trace, the program goes on at its own speed. */
    if (!export->before_start && call.probe->loop && trace_writer_orphaned(call.probe->writer)) {
        probe_close(call.probe);
        return NULL;
    }
    stalls_enter(call.probe);
    napi_value result = export->function(&call);
    stalls_leave(call.probe);
    return result;
}

/* Gives JavaScript the numbers of one of the trace's vocabularies, by their words. */
static void export_words(napi_env env, napi_value exports, const char *name,
                         const char *const *words, size_t count) {
    napi_value table = NULL;
    napi_create_object(env, &table);
    for (size_t i = 0; i < count; i++)
        napi_set_named_property(env, table, words[i], js_number(env, (double)i + 1));
    napi_set_named_property(env, exports, name, table);
}

#define WORD(id, word) word,

NAPI_MODULE_INIT() {
    static const char *const kinds[] = {TRACE_KINDS(WORD)};
    static const char *const reasons[] = {TRACE_REASONS(WORD)};
    static const char *const part_kinds[] = {TRACE_PART_KINDS(WORD)};
    static const char *const verdicts[] = {TRACE_VERDICTS(WORD)};
    static const char *const agents[] = {TRACE_AGENTS(WORD)};
    Probe *probe = mem_alloc(1, sizeof *probe);
    probe->env = env;
    napi_set_instance_data(env, probe, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(EXPORTS); i++) {
        napi_value function = NULL;
        napi_create_function(env, EXPORTS[i].name, NAPI_AUTO_LENGTH, dispatch, (void *)&EXPORTS[i],
                             &function);
        napi_set_named_property(env, exports, EXPORTS[i].name, function);
    }
    export_words(env, exports, "kinds", kinds, COUNT_OF(kinds));
    export_words(env, exports, "reasons", reasons, COUNT_OF(reasons));
    export_words(env, exports, "partKinds", part_kinds, COUNT_OF(part_kinds));
    export_words(env, exports, "verdicts", verdicts, COUNT_OF(verdicts));
    export_words(env, exports, "agents", agents, COUNT_OF(agents));
    return exports;
}
