/* The fold itself: a State, and how each event changes it. Readers use a Cursor (state.h). */
#pragma once

#include "playback/promise_list.h"

typedef struct FoldNode FoldNode;

/* `Fold fold = {0}` is the state before any event. */
typedef struct {
    State state;
    size_t frame_capacity;
    size_t running_capacity;
    FoldNode **buckets; /* the entries of all the lists, by task */
    size_t bucket_count;
    size_t entry_count;
    FoldNode *spare;
    PromiseList promises;
} Fold;

void fold_done(Fold *fold);
/* Applies the next event of `timeline`, and the asides before it. */
void fold_step(Fold *fold, const Timeline *timeline);
const StateEntry *fold_find(const Fold *fold, TraceTask task);

/* A snapshot is a flat copy of the state, of fold_snapshot_bytes() bytes. */
size_t fold_snapshot_bytes(const Fold *fold);
void fold_write_snapshot(const Fold *fold, void *snapshot);
void fold_read_snapshot(Fold *fold, const void *snapshot);
