#include "findings/profile.h"

#include "base/mem.h"

#include <stdlib.h>

/* One function of the user's, in one sample. */
typedef struct {
    TraceFrame frame;
    size_t depth;
    uint32_t aside;
    int64_t spent_us;
} Sighting;

typedef struct {
    Sighting *items;
    size_t count, capacity;
} Sightings;

bool profile_is_top_level(const Timeline *timeline, TraceFrame frame) {
    return *timeline_string(timeline, frame.name) == '(';
}

static bool same_function(TraceFrame one, TraceFrame other) {
    return one.name == other.name && one.site.file == other.site.file;
}

static int compare_sightings(const void *left, const void *right) {
    const Sighting *a = left;
    const Sighting *b = right;
    const uint32_t keys[][2] = {{a->frame.name, b->frame.name},
                                {a->frame.site.file, b->frame.site.file},
                                {a->frame.site.line, b->frame.site.line},
                                {a->aside, b->aside}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

/* A function that recurses is seen once, where it is innermost. Returns the first sighting made. */
static const Sighting *add_sightings(Sightings *all, const TraceEvent *sample, uint32_t aside) {
    size_t first = all->count;
    for (size_t depth = 0; depth < trace_frames_count(sample); depth++) {
        TraceFrame frame = trace_frames_get(sample, depth);
        bool seen = frame.internal;
        for (size_t i = first; i < all->count; i++) {
            seen |= same_function(all->items[i].frame, frame);
        }
        if (!seen) {
            all->items = mem_reserve(all->items, &all->capacity, all->count + 1, sizeof(Sighting));
            all->items[all->count++] = (Sighting){frame, depth, aside, sample->delay_us};
        }
    }
    return first < all->count ? &all->items[first] : NULL;
}

/* Of the sightings of one function, the longest on its busiest line. */
static const Sighting *busiest_line(const Sighting *first, const Sighting *end) {
    const Sighting *best = first;
    int64_t best_us = -1;
    for (const Sighting *at = first; at < end;) {
        const Sighting *longest = at;
        int64_t line_us = 0;
        for (; at < end && at->frame.site.line == longest->frame.site.line; at++) {
            line_us += at->spent_us;
            longest = at->spent_us > longest->spent_us ? at : longest;
        }
        if (line_us > best_us) {
            best = longest;
            best_us = line_us;
        }
    }
    return best;
}

/* If no function has half of `total_us`, it is the one with most. */
static const Sighting *find_culprit(Sightings *all, int64_t total_us) {
    qsort(all->items, all->count, sizeof(Sighting), compare_sightings);
    const Sighting *best = NULL;
    int64_t best_us = 0;
    const Sighting *end = all->items + all->count;
    for (const Sighting *at = all->items; at < end;) {
        const Sighting *first = at;
        int64_t spent_us = 0;
        for (; at < end && same_function(at->frame, first->frame); at++) {
            spent_us += at->spent_us;
        }
        const Sighting *line = busiest_line(first, at);
        bool both_qualify = spent_us > total_us / 2 && best_us > total_us / 2;
        /* A caller has all the time of what it calls, and is further from the top. */
        bool is_inner =
            spent_us < best_us || (best && spent_us == best_us && line->depth < best->depth);
        if (!best || (both_qualify ? is_inner : spent_us > best_us)) {
            best = line;
            best_us = spent_us;
        }
    }
    return best;
}

/* A native call that is followed by none of the user's code may have been anybody's. */
static void count_time(Profile *profile, const Timeline *timeline, const TraceEvent *sample,
                       const Sighting *innermost) {
    if (!innermost) {
        profile->others_us += sample->reason == REASON_NATIVE ? 0 : sample->delay_us;
    } else if (!profile_is_top_level(timeline, innermost->frame)) {
        profile->functions_us += sample->delay_us;
    } else if (innermost->depth == 0) {
        profile->top_level_us += sample->delay_us;
    } else {
        profile->others_us += sample->delay_us;
    }
}

Profile profile_of_run(const Timeline *timeline, const TimelineRun *run) {
    uint32_t first = timeline_first_aside_from(timeline, run->started_at + 1);
    uint32_t end = run->ended_at == TIMELINE_NEVER
                       ? timeline_aside_count(timeline)
                       : timeline_first_aside_from(timeline, run->ended_at + 1);
    Profile profile = {0};
    Sightings sightings = {0};
    int64_t users_us = 0;
    int64_t anybodys_us = 0;
    bool superseded = false;
    for (uint32_t nth = end; nth-- > first;) {
        TraceEvent sample = timeline_aside(timeline, nth);
        if (sample.type != TRACE_SAMPLE || (sample.inferred && superseded)) {
            continue;
        }
        superseded |= !sample.inferred;
        if (sample.reason == REASON_LOAD) {
            continue;
        }
        sample.delay_us = sample.delay_us < INT32_MAX ? sample.delay_us : INT32_MAX; /* sums fit */
        const Sighting *innermost = add_sightings(&sightings, &sample, nth);
        count_time(&profile, timeline, &sample, innermost);
        users_us += innermost ? sample.delay_us : 0;
        anybodys_us += !innermost && sample.reason == REASON_NATIVE ? sample.delay_us : 0;
        if (!innermost && sample.delay_us >= profile.sample.delay_us) {
            profile.sample = sample;
        }
    }
    if (sightings.count > 0 && (users_us >= anybodys_us || !profile.sample.type)) {
        const Sighting *culprit = find_culprit(&sightings, users_us);
        profile.sample = timeline_aside(timeline, culprit->aside);
        profile.position = timeline_aside_position(timeline, culprit->aside);
        profile.depth = culprit->depth;
        profile.found = true;
    }
    free(sightings.items);
    return profile;
}
