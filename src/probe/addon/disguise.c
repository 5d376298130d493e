#include "addon/disguise.h"

#include "addon/js.h"
#include "addon/probe.h"
#include "base/mem.h"
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum {
    /* V8 allows itself just under 1 MB, of the usual 8. */
    DEEP_STACK_BYTES = 3 << 20
};

/* V8 passes its hook no data. */
static _Thread_local Probe *hooked_probe;

static napi_value on_stack_trace(V8Handle *context, napi_value error, napi_value sites) {
    Probe *probe = hooked_probe;
    napi_handle_scope scope = NULL;
    napi_open_handle_scope(probe->env, &scope);
    probe_call(probe, probe->disguise.mend_stack, 2, (napi_value[]){error, sites});
    napi_close_handle_scope(probe->env, scope);
    probe->disguise.formatting++;
    napi_value text = probe->v8.node_stack_hook(context, error, sites);
    probe->disguise.formatting--;
    return text;
}

void disguise_start(Probe *probe, napi_value mend_stack, napi_value tidy) {
    hooked_probe = probe;
    napi_create_reference(probe->env, mend_stack, 1, &probe->disguise.mend_stack);
    napi_create_reference(probe->env, tidy, 1, &probe->disguise.tidy);
    probe->v8.set_stack_hook(probe->v8.isolate, on_stack_trace);
}

void disguise_stop(Probe *probe) {
    if (hooked_probe)
        probe->v8.set_stack_hook(probe->v8.isolate, probe->v8.node_stack_hook);
    hooked_probe = NULL;
}

void disguise_deepen_stack(Probe *probe) {
    struct rlimit limit;
    if (probe->kin.thread == 0 && getrlimit(RLIMIT_STACK, &limit) == 0 &&
        limit.rlim_cur / 2 >= DEEP_STACK_BYTES)
        probe->v8.set_stack_limit(probe->v8.isolate,
                                  (uintptr_t)__builtin_frame_address(0) - DEEP_STACK_BYTES);
}

static ssize_t write_tidily(void *real, const char *bytes, size_t len) {
    Probe *probe = hooked_probe;
    Buf text = {0};
    if (probe && memchr(bytes, '\v', len)) {
        napi_handle_scope scope = NULL;
        napi_value string = NULL;
        napi_open_handle_scope(probe->env, &scope);
        napi_create_string_utf8(probe->env, bytes, len, &string);
        js_to_bytes(probe->env, probe_call(probe, probe->disguise.tidy, 1, &string), &text);
        napi_close_handle_scope(probe->env, scope);
    }
    fwrite(text.len ? text.data : bytes, 1, text.len ? text.len : len, real);
    buf_done(&text);
    return (ssize_t)len;
}

void disguise_last_words(Probe *probe) {
    /* A worker's error is sent to its parent instead. */
    if (probe->kin.thread == 0)
        platform_filter_stderr(write_tidily);
}
