#include "addon/stamps.h"

#include "addon/probe.h"
#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* V8 moves an object in its first two collections, and after that only in a full one. If it
     * ever does otherwise, a search fails and all are filed anew. */
    OLD_AGE = 2,
    /* An await makes two promises, and is done with both before the next. */
    NEWEST = 3,
};

static bool is_at(const Stamp *stamp, uintptr_t address) {
    return stamp && stamp->promise && v8_address(stamp->promise) == address;
}

static void file(Stamps *stamps, Stamp *stamp) {
    stamp->filed_at = v8_address(stamp->promise);
    map_put(&stamps->by_address, stamp->filed_at, stamp);
}

/* Another may have moved to where this one was. */
static void unfile(Stamps *stamps, Stamp *stamp) {
    if (stamp->filed_at && map_get(&stamps->by_address, stamp->filed_at) == stamp)
        map_take(&stamps->by_address, stamp->filed_at);
    stamp->filed_at = 0;
}

static void note_lost(Stamps *stamps, uint64_t serial) {
    stamps->lost =
        mem_reserve(stamps->lost, &stamps->lost_capacity, stamps->lost_count + 1, sizeof serial);
    stamps->lost[stamps->lost_count++] = serial;
}

/* Keeps the order of those that live, and puts the others behind them. */
static void sweep(Stamps *stamps, V8Collections now) {
    size_t kept = now.full == stamps->swept_at.full ? stamps->old_count : 0;
    size_t filed = stamps->filed_count < kept ? stamps->filed_count : kept;
    size_t old = kept;
    for (size_t i = kept; i < stamps->count; i++) {
        Stamp *stamp = stamps->all[i];
        bool was_filed = i < stamps->filed_count;
        if (was_filed && !is_at(stamp, stamp->filed_at))
            unfile(stamps, stamp);
        if (!stamp->promise) {
            if (!stamp->is_settled)
                note_lost(stamps, stamp->serial);
            continue;
        }
        if (was_filed && !stamp->filed_at)
            file(stamps, stamp);
        stamp->age += stamp->age < OLD_AGE;
        filed += was_filed;
        old += stamp->age == OLD_AGE;
        stamps->all[i] = stamps->all[kept];
        stamps->all[kept++] = stamp;
    }
    stamps->spare_count += stamps->count - kept;
    stamps->count = kept;
    stamps->filed_count = filed;
    stamps->old_count = old;
    stamps->swept_at = now;
    memset(stamps->shapes, 0, sizeof stamps->shapes);
}

static void catch_up(Probe *probe) {
    if (probe->stamps.swept_at.all != probe->v8.collections.all)
        sweep(&probe->stamps, probe->v8.collections);
}

/* Each vm context has a Promise of its own, whose then() the preload must watch. */
static void notice_shape(Probe *probe, napi_value promise) {
    uintptr_t shape = v8_shape(promise);
    uintptr_t *seen = &probe->stamps.shapes[shape / sizeof shape % STAMPS_SHAPES];
    if (*seen != shape && probe_call(probe, probe->stamps.notice, 1, &promise))
        *seen = v8_shape(promise) == shape ? shape : 0;
}

Stamp *stamps_add(Probe *probe, napi_value promise) {
    Stamps *stamps = &probe->stamps;
    catch_up(probe);
    notice_shape(probe, promise);
    if (stamps->spare_count) {
        stamps->spare_count--;
    } else {
        stamps->all =
            mem_reserve((void *)stamps->all, &stamps->capacity, stamps->count + 1, sizeof(Stamp *));
        stamps->all[stamps->count] = mem_check(malloc(sizeof(Stamp)));
    }
    Stamp *stamp = stamps->all[stamps->count++];
    *stamp = (Stamp){.promise = v8_hold(&probe->v8, promise), .serial = ++stamps->last_serial};
    probe->v8.weaken(&stamp->promise);
    return stamp;
}

static Stamp *look_up(const Stamps *stamps, uintptr_t address) {
    Stamp *stamp = map_get(&stamps->by_address, address);
    return is_at(stamp, address) ? stamp : NULL;
}

/* Files only as many as it has to, oldest first. */
static Stamp *search(Stamps *stamps, uintptr_t address) {
    Stamp *found = look_up(stamps, address);
    while (!found && stamps->filed_count < stamps->count) {
        Stamp *stamp = stamps->all[stamps->filed_count++];
        if (stamp->promise)
            file(stamps, stamp);
        found = is_at(stamp, address) ? stamp : NULL;
    }
    return found;
}

Stamp *stamps_of(Probe *probe, napi_value promise) {
    Stamps *stamps = &probe->stamps;
    uintptr_t address = v8_address(promise);
    for (size_t back = 1; back <= NEWEST && back <= stamps->count; back++)
        if (is_at(stamps->all[stamps->count - back], address))
            return stamps->all[stamps->count - back];
    catch_up(probe);
    Stamp *stamp = search(stamps, address);
    if (!stamp && stamps->refiled_at != probe->v8.collections.all) {
        stamps->refiled_at = probe->v8.collections.all;
        stamps->filed_count = 0;
        map_done(&stamps->by_address);
        stamp = search(stamps, address);
    }
    return stamp ? stamp : stamps_add(probe, promise);
}

void stamps_discard(Probe *probe, Stamp *stamp) {
    if (stamp->promise)
        probe->v8.let_go(stamp->promise);
    stamp->promise = NULL;
}

void stamps_stop(Probe *probe) {
    Stamps *stamps = &probe->stamps;
    for (size_t i = 0; i < stamps->count + stamps->spare_count; i++) {
        stamps_discard(probe, stamps->all[i]);
        free(stamps->all[i]);
    }
    free((void *)stamps->all);
    free(stamps->lost);
    map_done(&stamps->by_address);
    *stamps = (Stamps){0};
}
