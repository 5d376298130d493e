#include "addon/recall.h"

#include "addon/probe.h"
#include "base/mem.h"
#include "platform/platform.h"

#include <string.h>

enum {
    /* Built-in functions have frames too, which a sample leaves out. So many are allowed for. */
    BUILTIN_FRAMES = 5,
    /* Likewise on a trail: the frames of the probe, and of the C++ above and below JavaScript's. */
    NATIVE_FRAMES = 40,
    /* About a megabyte at the detail of tasks. */
    MAX_SAMPLES = 8192,
    /* Learning where the stack ends takes as long as trails save in so many samples. */
    HITS_BEFORE_TRAILS = 1000,
};

typedef struct {
    uint64_t key;
    size_t count;
    bool is_whole; /* it was not cut short at its greatest length */
    uintptr_t addresses[STACK_MAX_FRAMES + NATIVE_FRAMES];
} Trail;

static uint64_t mix(uint64_t key, uint64_t word) {
    key = (key ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return key ^ key >> 29;
}

/* A frame begins with a pointer to the one below, and the address to return to there. */
static void follow_trail(const Recall *recall, int limit, uint64_t seed, Trail *trail) {
    const uintptr_t *frame = __builtin_frame_address(0);
    size_t most = (size_t)limit + NATIVE_FRAMES;
    size_t count = 0;
    uintptr_t above = recall->stack_start;
    uintptr_t last = recall->stack_end ? recall->stack_end - 2 * sizeof *frame : 0;
    for (; count < most; count++) {
        uintptr_t at = (uintptr_t)frame;
        if (!frame || at <= above || at > last || at % sizeof at)
            break;
        trail->addresses[count] = frame[1];
        seed = (seed ^ frame[1]) * UINT64_C(0x9E3779B97F4A7C15);
        above = at;
        frame = (const uintptr_t *)frame[0]; // NOLINT(performance-no-int-to-ptr)
    }
    trail->count = count;
    trail->is_whole = count < most;
    /* Where it broke off, frames that lie unseen below still show in the depth. */
    trail->key = mix(seed, trail->is_whole ? above : 0) | 1;
}

/* Returns the key of the stack by V8's list, or 0 if that is too short. Empties the trail unless it
 * tells as much. Each frame that is no built-in's holds at least one of those that a sample shows.
 */
static uint64_t list_addresses(Probe *probe, int limit, uint64_t key, Trail *trail) {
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

    size_t on_trail = 0;
    for (size_t i = 0; i < info.frame_count && limit; i++) {
        key = mix(key, frames[i]);
        if (frames[i] - recall->builtins < recall->builtins_len)
            continue;
        limit--;
        while (on_trail < trail->count && trail->addresses[on_trail] != frames[i])
            on_trail++;
        on_trail++;
    }
    if (on_trail > trail->count || (limit && !trail->is_whole))
        trail->count = 0;
    return info.frame_count && (!limit || info.frame_count < room) ? key | 1 : 0;
}

static size_t size_of(const Sample *sample) {
    return offsetof(Sample, frames) + (size_t)sample->count * sizeof(const Place *);
}

static void forget_if_due(Recall *recall, uint64_t full_collections) {
    bool is_due = recall->valid_for != full_collections || recall->samples.count == MAX_SAMPLES;
    if (is_due || recall->by_trail.count == MAX_SAMPLES)
        map_done(&recall->by_trail);
    if (is_due)
        map_free_all(&recall->samples);
    recall->valid_for = full_collections;
}

bool recall_find(Probe *probe, int limit, unsigned variant, uint64_t *key, Sample *sample) {
    Recall *recall = &probe->recall;
    forget_if_due(recall, probe->v8.collections.full);
    uint64_t seed = mix((uint64_t)limit << 32, variant);
    Trail trail;
    follow_trail(recall, limit, seed, &trail);
    Sample *known = map_get(&recall->by_trail, trail.key);
    if (!known) {
        *key = list_addresses(probe, limit, seed, &trail);
        known = *key ? map_get(&recall->samples, *key) : NULL;
        if (!known)
            return false;
        if (trail.count)
            map_put(&recall->by_trail, trail.key, known);
    }
    if (++recall->hits == HITS_BEFORE_TRAILS)
        platform_find_stack(&recall->stack_start, &recall->stack_end);
    memcpy(sample, known, size_of(known));
    return true;
}

/* If taking the sample set off a full collection, the next search forgets this too. */
void recall_keep(Probe *probe, uint64_t key, const Sample *sample) {
    if (key)
        map_put(&probe->recall.samples, key, mem_dup(sample, size_of(sample)));
}
