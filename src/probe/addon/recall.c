#include "addon/recall.h"

#include "addon/probe.h"
#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Built-in functions have frames too, which a sample leaves out. So many are allowed for. */
    BUILTIN_FRAMES = 5,
    /* About a megabyte at the detail of tasks. */
    MAX_SAMPLES = 8192,
};

static uint64_t mix(uint64_t key, uint64_t word) {
    key = (key ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return key ^ key >> 29;
}

/* Each frame that is not a built-in function's holds at least one of those that a sample shows. */
uint64_t recall_key(Probe *probe, int limit, unsigned variant) {
    const V8 *v8 = &probe->v8;
    Recall *recall = &probe->recall;
    if (!recall->builtins)
        v8->builtins_range(v8->isolate, &recall->builtins, &recall->builtins_len);
    uintptr_t frames[STACK_MAX_FRAMES + BUILTIN_FRAMES];
    size_t room = (size_t)limit + BUILTIN_FRAMES;
    V8SampleInfo info;
    /* With no more than a bound for the stack, V8 starts from its own note of the last call out. */
    v8->code_addresses(v8->isolate, &(V8Registers){.sp = __builtin_frame_address(0)}, frames, room,
                       &info);

    uint64_t key = mix((uint64_t)limit << 32, variant);
    for (size_t i = 0; i < info.frame_count && limit; i++) {
        key = mix(key, frames[i]);
        limit -= frames[i] - recall->builtins >= recall->builtins_len;
    }
    return info.frame_count && (!limit || info.frame_count < room) ? key | 1 : 0;
}

static size_t size_of(const Sample *sample) {
    return offsetof(Sample, frames) + (size_t)sample->count * sizeof(const Place *);
}

bool recall_find(Probe *probe, uint64_t key, Sample *sample) {
    Recall *recall = &probe->recall;
    if (recall->valid_for != probe->v8.collections.full || recall->samples.count == MAX_SAMPLES) {
        recall->valid_for = probe->v8.collections.full;
        map_free_all(&recall->samples);
    }
    const Sample *known = key ? map_get(&recall->samples, key) : NULL;
    if (known)
        memcpy(sample, known, size_of(known));
    return known != NULL;
}

/* If taking the sample set off a full collection, the next search forgets this too. */
void recall_keep(Probe *probe, uint64_t key, const Sample *sample) {
    if (key)
        map_put(&probe->recall.samples, key, mem_dup(sample, size_of(sample)));
}
