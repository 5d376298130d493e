#include "addon/paths.h"

#include "addon/probe.h"

#include <string.h>

/* SplitMix64's finaliser. Never 0, which a Map cannot have as a key. */
static uint64_t mix(uint64_t path, uint64_t step) {
    uint64_t hash = path + (step + 1) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ (hash >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    hash = (hash ^ (hash >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (hash ^ (hash >> 31)) | 1;
}

static uint64_t mix_text(const char *text, size_t len) {
    uint64_t hash = mix(0, len);
    for (size_t i = 0; i < len; i++)
        hash = mix(hash, (unsigned char)text[i]);
    return hash;
}

static void put_number(Map *map, uint64_t key, uint64_t number) {
    map_put(map, key, (void *)(uintptr_t)number); // NOLINT(performance-no-int-to-ptr)
}

void paths_start(Probe *probe, uint32_t spawn, const char *file) {
    probe->paths.root = spawn ? mix(0, spawn) : mix_text(file, strlen(file));
    runs_top(probe)->task->path = probe->paths.root;
}

uint64_t paths_current(Probe *probe) {
    const Run *run = probe->paths.root ? runs_top(probe) : NULL;
    if (!run)
        return probe->paths.root;
    bool has_entered = run->part && run->part != run->task->part;
    uint64_t test = has_entered ? (uintptr_t)map_get(&probe->paths.tests, run->part) : 0;
    return test ? test : run->task->path;
}

uint64_t paths_next(Probe *probe, uint64_t from, uint32_t what) {
    if (!probe->paths.root)
        return 0;
    uint64_t key = mix(from, what);
    uint64_t count = (uintptr_t)map_get(&probe->paths.counts, key) + 1;
    put_number(&probe->paths.counts, key, count);
    return mix(key, count);
}

void paths_branch(Probe *probe, Task *task, const Place *place) {
    if (probe->paths.root)
        task->path = paths_next(probe, mix(task->path, place ? place->site.line : 0), task->kind);
}

void paths_begin_test(Probe *probe, TracePart part, const char *name, size_t len) {
    if (probe->paths.root)
        put_number(&probe->paths.tests, part, paths_next(probe, mix_text(name, len), 0));
}
