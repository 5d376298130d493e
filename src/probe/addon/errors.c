#include "addon/errors.h"

#include "addon/js.h"
#include "addon/probe.h"
#include "base/mem.h"

/* The default of Error.stackTraceLimit, so that V8 walks no further than it does anyway. */
enum {
    ERROR_FRAMES = 10
};

void errors_start(Probe *probe) {
    probe->v8.keep_error_stacks(probe->v8.isolate, true, ERROR_FRAMES, V8_ALL_CONTEXTS);
}

static napi_value new_position(napi_env env, int script_id, V8Location location) {
    const int numbers[] = {script_id, location.line, location.column};
    napi_value position = NULL;
    napi_create_array(env, &position);
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++)
        napi_set_element(env, position, i, js_number(env, numbers[i]));
    return position;
}

napi_value errors_frames(Probe *probe, napi_value error) {
    const V8 *v8 = &probe->v8;
    napi_value frames = NULL;
    napi_create_array(probe->env, &frames);
    V8Handle *stack = v8->error_stack(error);
    uint32_t count = stack ? (uint32_t)v8->stack_frame_count(stack) : 0;
    for (uint32_t i = 0; i < count; i++) {
        V8Handle *frame = v8->stack_frame(stack, v8->isolate, i);
        places_owner_of_frame(probe, frame);
        napi_value position =
            new_position(probe->env, v8->frame_script_id(frame), v8->frame_location(frame));
        napi_set_element(probe->env, frames, i, position);
    }
    return frames;
}

napi_value errors_position(Probe *probe, napi_value error) {
    const V8 *v8 = &probe->v8;
    V8Handle *context = v8->current_context(v8->isolate);
    V8Handle *message = v8->error_message(v8->isolate, error);
    V8Script script = v8_script_of(v8, v8->message_origin(message));
    V8MaybeInt line = v8->message_line(message, context);
    if (script.id <= 0 || !line.has_value || line.value <= 0)
        return NULL;
    places_learn_script(probe, script, v8->message_source(message, context));
    return new_position(probe->env, script.id,
                        (V8Location){line.value - 1, v8->message_column(message)});
}
