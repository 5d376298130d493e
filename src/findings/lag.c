/* The `lag` finding: a timer or a request that was held up by many callbacks, none of them long.
 *
 * Each victim waited through a range of runs, whose time is a difference of two running sums. Of
 * victims whose ranges overlap only the worst is looked into, so no run is looked at twice. */
#include "findings/delays.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    /* Twice a long task: people feel this in a reply. */
    LAG_US = 2 * BLOCKING_US,
    /* A healthy server spends less than this in a callback, even before its code is warm. */
    HEAVY_US = 3000,
    MAX_NAMED_CROWDS = 3,
};

/* Runs of the same code share a key. */
typedef struct {
    uint64_t key;
    uint32_t run;
    int64_t before_us; /* the time of the entries before this one */
} Entry;

/* It waited through the runs from `from` up to its own. */
typedef struct {
    uint32_t run, from;
    TracePart request;
    bool at_most; /* it was ready at some time in that range, but nothing shows when */
    int64_t behind_us;
} Victim;

typedef struct {
    uint32_t run; /* the first */
    uint32_t count;
    int64_t spent_us;
} Crowd;

typedef struct {
    Inquiry *inquiry;
    /* The runs that count, twice over: by run, and by key and run. Each has one more at the end. */
    Entry *by_run, *by_key;
    size_t count;
} Search;

static TracePart request_of(const Inquiry *inquiry, uint32_t run) {
    const TimelineRun *record = timeline_run(inquiry->timeline, run);
    uint32_t events[] = {record->started_at, record->ended_at};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        TracePart part = timeline_part_at(inquiry->timeline, events[i]);
        if (delays_request(inquiry, part)) {
            return part;
        }
    }
    return 0;
}

/* A socket's callback is whichever handler its request asks for. */
static uint64_t key_of(const Inquiry *inquiry, uint32_t run) {
    static const uint64_t prime = 0x100000001b3U;
    TracePart request = inquiry->graph->nodes[run].kind == KIND_NET ? request_of(inquiry, run) : 0;
    const TimelineTask *task = findings_task(inquiry, run);
    if (!request) {
        TraceSite site = task->function_site.file ? task->function_site : task->site;
        return (site.file * prime + task->name) * prime + (task->name ? 0 : site.line);
    }
    TimelineText name = timeline_part(inquiry->timeline, request)->name;
    uint64_t key = 1;
    for (size_t i = 0; i < name.len; i++) {
        key = (key ^ (uint8_t)name.text[i]) * prime;
    }
    return key;
}

/* What a run adds to a lag. The light work of serving requests, like that of Node and of packages,
 * is the load rather than a fault. */
static int64_t weight_us(const Inquiry *inquiry, uint32_t run) {
    const OrderGraph *graph = inquiry->graph;
    const Delay *delay = &inquiry->delays[run];
    int64_t spent_us = delay->own_us + delay->arrears_us;
    /* Losses are estimates, and one can cover a whole run. That was ahead all the same. */
    spent_us = spent_us == 0 && delay->lost_us > 0 ? 1 : spent_us;
    if (run == 0 || spent_us == 0 || delay->own_us >= BLOCKING_US || delay->starving ||
        timeline_run(inquiry->timeline, run)->outer != TIMELINE_NEVER) {
        return 0;
    }
    bool users = order_graph_may_be_users(graph, run);
    if (spent_us >= HEAVY_US) {
        return users || !delays_is_booting(inquiry, run) ? spent_us : 0;
    }
    bool light =
        !users || graph->nodes[graph->nodes[run].root].kind == KIND_NET || request_of(inquiry, run);
    return light ? 0 : spent_us;
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->run > b->run) - (a->run < b->run);
}

/* The first entry that is not below this key and run. */
static const Entry *find(const Entry *entries, size_t count, uint64_t key, uint32_t run) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (compare_entries(&entries[middle], &(Entry){.key = key, .run = run}) < 0) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return &entries[low];
}

static int64_t sum_us(const Search *search, const Entry *entries, uint64_t key,
                      const Victim *victim) {
    return find(entries, search->count, key, victim->run)->before_us -
           find(entries, search->count, key, victim->from)->before_us;
}

/* Sorts the runs from `first` up to `end` by key, into `keyed`, which has room for one more. */
static void sort_by_key(const Inquiry *inquiry, const Entry *first, const Entry *end,
                        Entry *keyed) {
    size_t count = (size_t)(end - first);
    for (size_t i = 0; i < count; i++) {
        keyed[i] = (Entry){key_of(inquiry, first[i].run), first[i].run,
                           first[i + 1].before_us - first[i].before_us};
    }
    qsort(keyed, count, sizeof *keyed, compare_entries);
    int64_t total_us = 0;
    for (size_t i = 0; i <= count; i++) {
        int64_t spent_us = keyed[i].before_us;
        keyed[i].before_us = total_us;
        total_us += spent_us;
    }
}

static uint32_t first_run_at(const Inquiry *inquiry, int64_t time_us, uint32_t end) {
    uint32_t low = 0;
    while (low < end) {
        uint32_t middle = low + (end - low) / 2;
        if (inquiry->delays[middle].start_us < time_us) {
            low = middle + 1;
        } else {
            end = middle;
        }
    }
    return low;
}

/* Since when the run had been waiting, if it is a timer of the user's or a step of a request. */
static Victim as_victim(const Inquiry *inquiry, uint32_t run) {
    const OrderNode *node = &inquiry->graph->nodes[run];
    Victim victim = {.run = run, .from = run};
    if (node->root != run) {
        return victim;
    }
    victim.request = request_of(inquiry, run);
    if (order_is_timer(node) && !findings_task(inquiry, run)->internal) {
        victim.from = first_run_at(inquiry, delays_due_us(inquiry, run), run);
    } else if (victim.request && node->kind == KIND_IMMEDIATE) {
        victim.from = node->maker + 1;
    } else if (victim.request && order_is_io(node)) {
        victim.from = inquiry->delays[run].unheard_from;
        victim.from =
            order_is_request(node) && node->maker >= victim.from ? node->maker + 1 : victim.from;
        victim.at_most = true;
    }
    return victim;
}

static int compare_crowds(const void *left, const void *right) {
    const Crowd *a = left;
    const Crowd *b = right;
    return a->spent_us != b->spent_us ? (a->spent_us > b->spent_us ? -1 : 1)
                                      : (a->run > b->run) - (a->run < b->run);
}

/* The runs that the victim waited for, by their code, the costliest first. The caller frees them.
 */
static Crowd *find_crowds(const Search *search, const Victim *victim, size_t *count) {
    const Entry *first = find(search->by_run, search->count, 0, victim->from);
    const Entry *end = find(search->by_run, search->count, 0, victim->run);
    size_t runs = (size_t)(end - first);
    Entry *keyed = mem_alloc(runs + 1, sizeof *keyed);
    Crowd *crowds = mem_alloc(runs, sizeof *crowds);
    sort_by_key(search->inquiry, first, end, keyed);
    *count = 0;
    for (size_t i = 0; i < runs; i++) {
        if (i == 0 || keyed[i].key != keyed[i - 1].key) {
            crowds[(*count)++].run = keyed[i].run;
        }
        crowds[*count - 1].count++;
        crowds[*count - 1].spent_us += keyed[i + 1].before_us - keyed[i].before_us;
    }
    free(keyed);
    qsort(crowds, *count, sizeof *crowds, compare_crowds);
    return crowds;
}

static const char *crowd_name(Inquiry *inquiry, const Crowd *crowd) {
    Phrases *words = &inquiry->words;
    const OrderNode *node = &inquiry->graph->nodes[crowd->run];
    const TimelinePart *request = delays_request(inquiry, request_of(inquiry, crowd->run));
    if (request && node->kind == KIND_NET) {
        return phrase_say(
            words,
            P_("{count} callback for {request}", "{count} callbacks for {request}", crowd->count),
            {"count", NUMBER(crowd->count)}, {"request", delays_request_name(inquiry, request)});
    }
    return phrase_say(words, P_("{count} run of {task}", "{count} runs of {task}", crowd->count),
                      {"count", NUMBER(crowd->count)}, {"task", phrase_task(words, node->task)});
}

static const char *title_of(Inquiry *inquiry, const Victim *victim, const char *crowd) {
    Phrases *words = &inquiry->words;
    const TimelinePart *request = delays_request(inquiry, victim->request);
    const char *whose = request ? delays_request_name(inquiry, request) : "";
    int64_t start_us = inquiry->delays[victim->run].start_us;
    if (!order_is_timer(&inquiry->graph->nodes[victim->run])) {
        return phrase_say(words,
                          victim->at_most ? _("{request} waited up to {time}, behind {crowd}")
                                          : _("{request} waited {time}, behind {crowd}"),
                          {"request", whose},
                          {"time", DURATION(start_us - inquiry->delays[victim->from].start_us)},
                          {"crowd", crowd});
    }
    return phrase_say(
        words,
        request ? _("{timer} in {request} ran {time} late, behind {crowd}")
                : _("{timer} ran {time} late, behind {crowd}"),
        {"timer", findings_name(inquiry, victim->run, victim->run)}, {"request", whose},
        {"time", DURATION(start_us - delays_due_us(inquiry, victim->run))}, {"crowd", crowd});
}

static void report_lag(const Search *search, const Victim *victim) {
    Inquiry *inquiry = search->inquiry;
    Phrases *words = &inquiry->words;
    size_t count = 0;
    Crowd *crowds = find_crowds(search, victim, &count);
    const TimelineTask *task = findings_task(inquiry, crowds[0].run);
    TraceSite site = task->function_site.file && task->kind != KIND_AWAIT
                         ? task->function_site
                         : findings_users_site(inquiry, crowds[0].run);
    inquiry->part = timeline_part_at(inquiry->timeline, inquiry->graph->nodes[victim->run].left_at);
    inquiry->part = victim->request ? victim->request : inquiry->part;
    if (findings_is_new(inquiry, FINDING_LAG, site)) {
        Buf list = {0};
        uint32_t others = 0;
        for (size_t i = 0; i < count; i++) {
            if (i < MAX_NAMED_CROWDS) {
                prose_join_name(&list, phrase_aside(words, crowd_name(inquiry, &crowds[i]),
                                                    DURATION(crowds[i].spent_us)));
            } else {
                others += crowds[i].count;
            }
        }
        Buf text = {0};
        prose_add(
            &text,
            others ? P_("No callback was long, but the loop ran all that was ahead first: {list}, "
                        "and {count} more.",
                        "No callback was long, but the loop ran all that was ahead first: {list}, "
                        "and {count} more.",
                        others)
                   : _("No callback was long, but the loop ran all that was ahead first: {list}."),
            {"list", phrase_keep(words, &list)}, {"count", NUMBER(others)});
        prose_add(&text, _("Start fewer at a time, each from the one before, so that the loop "
                           "turns in between; or move the work to a worker."));
        const char *crowd = crowd_name(inquiry, &crowds[0]);
        if (crowds[0].spent_us < victim->behind_us / 2) {
            crowd = phrase_say(words, _("{crowd} and others"), {"crowd", crowd});
        }
        const char *title = title_of(inquiry, victim, crowd);
        findings_add(inquiry, FINDING_LAG, site, inquiry->graph->nodes[victim->run].left_at, title,
                     &text);
    }
    free(crowds);
}

/* Runs of one piece of code that wait for each other are a batch, and no victims. */
static bool is_lagging(Search *search, Victim *victim, Spool *storage) {
    if (victim->from >= victim->run || sum_us(search, search->by_run, 0, victim) < LAG_US) {
        return false;
    }
    if (!search->by_key) {
        search->by_key = mem_check(spool_grow(storage, (search->count + 1) * sizeof(Entry)));
        sort_by_key(search->inquiry, search->by_run, search->by_run + search->count,
                    search->by_key);
    }
    victim->behind_us =
        sum_us(search, search->by_run, 0, victim) -
        sum_us(search, search->by_key, key_of(search->inquiry, victim->run), victim);
    return victim->behind_us >= LAG_US;
}

static bool is_worse(const Victim *one, const Victim *other) {
    return one->at_most != other->at_most ? other->at_most : one->behind_us >= other->behind_us;
}

/* The worst of each set whose ranges overlap, from the last set to the first. */
static void find_victims(Search *search, Spool *storage, Spool *victims) {
    Victim *worst = NULL;
    uint32_t from = 0;
    for (uint32_t run = search->inquiry->graph->run_count; run-- > 1;) {
        Victim victim = as_victim(search->inquiry, run);
        if (!is_lagging(search, &victim, storage)) {
            continue;
        }
        if (!worst || run <= from) {
            worst = mem_check(spool_grow(victims, sizeof *worst));
            *worst = victim;
            from = victim.from;
        }
        *worst = is_worse(&victim, worst) ? victim : *worst;
        from = victim.from < from ? victim.from : from;
    }
}

void findings_seek_lag(Inquiry *inquiry) {
    if (!inquiry->metered) {
        findings_note_gap(inquiry, _("this recording cannot tell a busy machine from a slow "
                                     "callback, so lag was not looked for"));
        return;
    }
    Spool entries;
    Spool victims;
    spool_init(&entries);
    spool_init(&victims);
    Search search = {.inquiry = inquiry, .by_run = mem_check(spool_grow(&entries, sizeof(Entry)))};
    for (uint32_t run = 0; run < inquiry->graph->run_count; run++) {
        int64_t spent_us = weight_us(inquiry, run);
        if (spent_us > 0) {
            Entry *next = mem_check(spool_grow(&entries, sizeof *next));
            next->before_us = search.by_run[search.count].before_us + spent_us;
            search.by_run[search.count++].run = run;
        }
    }
    if (search.by_run[search.count].before_us >= LAG_US) {
        find_victims(&search, &entries, &victims);
    }
    for (size_t i = victims.len_bytes / sizeof(Victim); i-- > 0;) {
        report_lag(&search, (const Victim *)victims.data + i);
    }
    inquiry->part = 0;
    spool_done(&victims);
    spool_done(&entries);
}
