#include "report/json_merge.h"

#include "base/mem.h"
#include "report/json.h"

#include <stdlib.h>

typedef struct {
    MemberId member;
    int64_t time_us; /* of its next event; before it is opened, no later than that */
    char *id;
    JsonListing listing;
} Source;

/* Sources are sorted by their start, and each is open only from then until it is used up: so no
 * more are open than ran at once. They are those from `first` up to `opened`. */
struct JsonMerge {
    Family *family;
    Source *sources;
    size_t count, first, opened;
};

static int compare_starts(const void *left, const void *right) {
    const Source *a = left;
    const Source *b = right;
    if (a->time_us != b->time_us)
        return a->time_us < b->time_us ? -1 : 1;
    return (int)a->member - (int)b->member;
}

JsonMerge *json_merge_new(Family *family) {
    JsonMerge *merge = mem_alloc(1, sizeof *merge);
    merge->family = family;
    merge->sources = mem_alloc(family_count(family), sizeof(Source));
    for (MemberId id = 0; id < family_count(family); id++) {
        const Member *member = family_member(family, id);
        if (member->traced)
            merge->sources[merge->count++] = (Source){.member = id, .time_us = member->started_us};
    }
    qsort(merge->sources, merge->count, sizeof(Source), compare_starts);
    return merge;
}

static void open_next(JsonMerge *merge) {
    Source *source = &merge->sources[merge->opened++];
    Buf id = {0};
    member_add_id(&id, source->member);
    source->id = buf_take(&id);
    source->listing = (JsonListing){.timeline = family_open(merge->family, source->member),
                                    .process = source->id};
    source->time_us = json_next_time_us(&source->listing);
}

static void close_source(JsonMerge *merge, Source *source) {
    family_close(merge->family, source->member);
    free(source->id);
    *source = merge->sources[merge->first++];
}

/* One must be open. */
static Source *find_earliest(JsonMerge *merge) {
    Source *earliest = &merge->sources[merge->first];
    for (size_t i = merge->first + 1; i < merge->opened; i++)
        if (compare_starts(&merge->sources[i], earliest) < 0)
            earliest = &merge->sources[i];
    return earliest;
}

bool json_merge_advance(JsonMerge *merge, Buf *out) {
    if (merge->first == merge->count)
        return false;
    while (merge->opened < merge->count &&
           (merge->first == merge->opened ||
            merge->sources[merge->opened].time_us <= find_earliest(merge)->time_us))
        open_next(merge);
    Source *source = find_earliest(merge);
    json_advance(&source->listing, out);
    source->time_us = json_next_time_us(&source->listing);
    if (source->time_us < 0)
        close_source(merge, source);
    return true;
}

void json_merge_free(JsonMerge *merge) {
    if (!merge)
        return;
    while (merge->first < merge->opened)
        close_source(merge, &merge->sources[merge->first]);
    free(merge->sources);
    free(merge);
}
