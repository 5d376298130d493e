#include "timeline/namesakes.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64,
    /* Keeps the table to 2 MB, however many different calls a server makes. When it is full it
     * starts over, which only parts tasks that lie this many apart. */
    MAX_CAPACITY = 1 << 17,
};

void namesakes_done(Namesakes *namesakes) {
    free(namesakes->groups);
    *namesakes = (Namesakes){0};
}

static uint64_t mix(uint64_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

TimelineKnownBy timeline_known_by(const TimelineTask *task) {
    /* A job is made by whoever settles its promise, which says nothing about the job. */
    bool is_job =
        task->kind == KIND_PROMISE || task->kind == KIND_AWAIT || task->kind == KIND_THENABLE;
    if (!is_job && task->call.arguments)
        return KNOWN_BY_CALL;
    if (task->excerpt)
        return KNOWN_BY_EXCERPT;
    return !is_job && task->call.name ? KNOWN_BY_FUNCTION : KNOWN_BY_LINE;
}

static uint64_t likeness_of(const TimelineTask *task) {
    if (task->name)
        return mix(1, task->name);
    TimelineKnownBy by = timeline_known_by(task);
    uint64_t seed = mix(2, by);
    if (by == KNOWN_BY_CALL)
        return mix(mix(seed, task->call.name), task->call.arguments);
    if (by == KNOWN_BY_EXCERPT)
        return mix(seed, task->excerpt);
    seed = mix(mix(seed, task->kind), task->api);
    return mix(seed, by == KNOWN_BY_FUNCTION ? task->call.name : task->site.line);
}

static NamesakeGroup *slot_for(const Namesakes *namesakes, uint64_t likeness) {
    for (size_t at = (size_t)(likeness >> 1);; at++) {
        NamesakeGroup *group = &namesakes->groups[at & (namesakes->capacity - 1)];
        if (!group->likeness || group->likeness == likeness)
            return group;
    }
}

static void make_room(Namesakes *namesakes) {
    if (namesakes->count < namesakes->capacity / 2)
        return;
    Namesakes old = *namesakes;
    bool grows = old.capacity && old.capacity < MAX_CAPACITY;
    *namesakes = (Namesakes){.count = grows ? old.count : 0,
                             .capacity = grows ? old.capacity * 2 : FIRST_CAPACITY};
    namesakes->groups = mem_alloc(namesakes->capacity, sizeof *namesakes->groups);
    for (size_t i = 0; grows && i < old.capacity; i++)
        if (old.groups[i].likeness)
            *slot_for(namesakes, old.groups[i].likeness) = old.groups[i];
    free(old.groups);
}

void namesakes_add(Namesakes *namesakes, TimelineTask *tasks, TraceTask id, TraceTask asker) {
    TimelineTask *task = &tasks[id];
    if (!id || task->internal)
        return;
    make_room(namesakes);
    uint64_t likeness = likeness_of(task);
    NamesakeGroup *group = slot_for(namesakes, likeness | 1);
    namesakes->count += !group->likeness;
    if (group->last)
        tasks[group->last].next_namesake = id;
    task->previous_namesake = group->last;
    group->likeness = likeness | 1;
    group->last = id;

    TimelineTask *before = &tasks[asker];
    bool carries_on = before->nth && !before->is_carried_on && likeness_of(before) == likeness;
    before->is_carried_on |= carries_on;
    task->nth = carries_on ? before->nth : ++group->count;
}
