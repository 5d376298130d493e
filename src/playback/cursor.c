/* Stepping back is a snapshot and a replay. A second fold, the scout, goes through the timeline
 * once and leaves the snapshots. */
#include "playback/state.h"

#include "base/mem.h"
#include "playback/fold.h"
#include "storage/spool.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* Replaying this many events takes some tens of microseconds. */
    MIN_GAP_EVENTS = 1024,
    /* A large state is copied less often, so that snapshots stay linear in the trace's length. */
    SNAPSHOT_BYTES_PER_EVENT = 64,
};

typedef struct {
    uint32_t position;
    const void *snapshot;
} Checkpoint;

struct Cursor {
    const Timeline *timeline;
    Fold fold;
    Fold scout;
    Spool checkpoints;
    Spool snapshots;
    uint32_t last_checkpoint;
};

/* On a full disk there is no new checkpoint, and going back is merely slower. */
static void add_checkpoint(Cursor *cursor) {
    cursor->last_checkpoint = cursor->scout.state.position;
    if (!spool_reserve(&cursor->checkpoints, sizeof(Checkpoint)))
        return;
    void *snapshot = spool_grow(&cursor->snapshots, fold_snapshot_bytes(&cursor->scout));
    if (!snapshot)
        return;
    fold_write_snapshot(&cursor->scout, snapshot);
    Checkpoint *checkpoint = spool_grow(&cursor->checkpoints, sizeof *checkpoint);
    *checkpoint = (Checkpoint){cursor->last_checkpoint, snapshot};
}

Cursor *cursor_new(const Timeline *timeline) {
    Cursor *cursor = mem_alloc(1, sizeof *cursor);
    cursor->timeline = timeline;
    spool_init(&cursor->checkpoints);
    spool_init(&cursor->snapshots);
    add_checkpoint(cursor);
    return cursor;
}

void cursor_free(Cursor *cursor) {
    if (!cursor)
        return;
    fold_done(&cursor->fold);
    fold_done(&cursor->scout);
    spool_done(&cursor->checkpoints);
    spool_done(&cursor->snapshots);
    free(cursor);
}

const State *cursor_prepare(Cursor *cursor, uint32_t position) {
    assert(position <= timeline_count(cursor->timeline));
    Fold *scout = &cursor->scout;
    while (scout->state.position < position) {
        fold_step(scout, cursor->timeline);
        size_t gap = scout->state.position - cursor->last_checkpoint;
        if (gap >= MIN_GAP_EVENTS && gap * SNAPSHOT_BYTES_PER_EVENT >= fold_snapshot_bytes(scout))
            add_checkpoint(cursor);
    }
    return &scout->state;
}

static const Checkpoint *checkpoint_before(const Cursor *cursor, uint32_t position) {
    const Checkpoint *checkpoints = cursor->checkpoints.data;
    size_t low = 0;
    size_t high = cursor->checkpoints.len_bytes / sizeof *checkpoints;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (checkpoints[middle].position <= position)
            low = middle;
        else
            high = middle;
    }
    return &checkpoints[low];
}

const State *cursor_seek(Cursor *cursor, uint32_t position) {
    return cursor_seek_with(cursor, position, 0);
}

static bool has_passed(const Cursor *cursor, uint32_t position, uint32_t asides) {
    const State *state = &cursor->fold.state;
    if (state->position != position)
        return state->position > position;
    return state->asides > asides &&
           timeline_aside_position(cursor->timeline, state->asides - 1) == position;
}

const State *cursor_seek_with(Cursor *cursor, uint32_t position, uint32_t asides) {
    Fold *fold = &cursor->fold;
    uint32_t from = fold->state.position;
    bool goes_back = has_passed(cursor, position, asides);
    cursor_prepare(cursor, position);
    if (goes_back || position - from > MIN_GAP_EVENTS) {
        const Checkpoint *checkpoint = checkpoint_before(cursor, position);
        if (goes_back || checkpoint->position > from)
            fold_read_snapshot(fold, checkpoint->snapshot);
    }
    while (fold->state.position < position)
        fold_step(fold, cursor->timeline);
    while (fold->state.asides < asides)
        promise_list_take_aside(&fold->promises, &fold->state, cursor->timeline);
    return &fold->state;
}

const StateEntry *cursor_find(const Cursor *cursor, TraceTask task) {
    return fold_find(&cursor->fold, task);
}
