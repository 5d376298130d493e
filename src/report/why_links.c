#include "report/why_links.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A proof is given up after this many links. */
    MAX_TRIED = 4096
};

typedef struct {
    TimelineText channel;
    uint32_t sequence;
    uint32_t aside;
} Send;

typedef struct {
    const Timeline *timeline; /* NULL until it is read */
    Order *order;
    Send *sends; /* sorted */
    size_t send_count;
    uint32_t *spawns; /* asides, by sequence number less one */
    size_t spawn_count;
} Known;

struct WhyLinks {
    Family *family;
    Known *known;
};

WhyLinks *why_links_new(Family *family) {
    WhyLinks *links = mem_alloc(1, sizeof *links);
    *links = (WhyLinks){family, mem_alloc(family_count(family), sizeof(Known))};
    return links;
}

void why_links_free(WhyLinks *links) {
    for (MemberId id = 0; id < family_count(links->family); id++) {
        Known *known = &links->known[id];
        if (known->order)
            order_free(known->order);
        if (known->timeline)
            family_close(links->family, id);
        free(known->sends);
        free(known->spawns);
    }
    free(links->known);
    free(links);
}

static int compare_sends(const void *left, const void *right) {
    const Send *a = left;
    const Send *b = right;
    if (a->sequence != b->sequence)
        return a->sequence < b->sequence ? -1 : 1;
    if (a->channel.len != b->channel.len)
        return a->channel.len < b->channel.len ? -1 : 1;
    int by_name = a->channel.len ? memcmp(a->channel.text, b->channel.text, a->channel.len) : 0;
    return by_name ? by_name : (a->aside > b->aside) - (a->aside < b->aside);
}

static Send send_of(const TraceEvent *event, uint32_t aside) {
    return (Send){{event->text, event->text_len}, event->sequence, aside};
}

/* NULL for a member with no timeline. */
static Known *read_member(WhyLinks *links, MemberId id) {
    Known *known = &links->known[id];
    if (known->timeline)
        return known;
    known->timeline = family_open(links->family, id);
    if (!known->timeline)
        return NULL;
    size_t capacity = 0;
    size_t spawn_capacity = 0;
    for (uint32_t nth = 0; nth < timeline_aside_count(known->timeline); nth++) {
        TraceEvent event = timeline_aside(known->timeline, nth);
        if (event.type == TRACE_SEND) {
            known->sends =
                mem_reserve(known->sends, &capacity, known->send_count + 1, sizeof(Send));
            known->sends[known->send_count++] = send_of(&event, nth);
        } else if (event.type == TRACE_SPAWN) {
            known->spawns =
                mem_reserve(known->spawns, &spawn_capacity, known->spawn_count + 1, sizeof nth);
            known->spawns[known->spawn_count++] = nth;
        }
    }
    if (known->send_count)
        qsort(known->sends, known->send_count, sizeof(Send), compare_sends);
    return known;
}

static Order *order_of(WhyLinks *links, MemberId id) {
    Known *known = read_member(links, id);
    if (!known->order)
        known->order = order_new(known->timeline);
    return known->order;
}

const OrderGraph *why_links_graph(WhyLinks *links, MemberId member) {
    return order_graph(order_of(links, member));
}

WhyPoint why_links_point(WhyLinks *links, MemberId member, uint32_t event) {
    return (WhyPoint){member, order_moment(order_of(links, member), event), TIMELINE_NEVER};
}

/* The run that an aside came in, or TIMELINE_NEVER; and the event after it. */
static OrderMoment moment_of(const Timeline *timeline, uint32_t aside) {
    uint32_t position = timeline_aside_position(timeline, aside);
    uint32_t run = position ? timeline_run_around(timeline, position - 1) : TIMELINE_NEVER;
    if (run != TIMELINE_NEVER && timeline_run(timeline, run)->ended_at < position)
        run = timeline_run(timeline, run)->outer;
    return (OrderMoment){run, position};
}

static bool take_link(const Known *known, MemberId from, uint32_t aside, WhyLink *link) {
    WhyPoint point = {from, moment_of(known->timeline, aside), aside};
    if (point.moment.node == TIMELINE_NEVER)
        return false;
    link->event = timeline_aside(known->timeline, aside);
    link->from = point;
    return true;
}

/* The last with that channel and number, since a call that threw leaves its number to the next. */
static const Send *find_send(const Known *known, const TraceEvent *delivery) {
    Send wanted = send_of(delivery, UINT32_MAX);
    size_t low = 0;
    for (size_t high = known->send_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_sends(&known->sends[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    wanted.aside = low ? known->sends[low - 1].aside : 0;
    return low && compare_sends(&known->sends[low - 1], &wanted) == 0 ? &known->sends[low - 1]
                                                                      : NULL;
}

/* Ports join the threads of a process, and IPC a process with its parent. Pids are used again, so
 * of several senders it is the latest that had started. */
static WhyLink trace_delivery(WhyLinks *links, MemberId to, uint32_t aside) {
    const Member *receiver = family_member(links->family, to);
    TraceEvent delivery = timeline_aside(links->known[to].timeline, aside);
    WhyLink link = {.event = delivery, .to = to};
    for (MemberId id = family_count(links->family); id-- > MEMBER_ROOT;) {
        const Member *other = family_member(links->family, id);
        bool is_near = other->pid == receiver->pid || other->parent == to || receiver->parent == id;
        const Known *known =
            is_near && other->started_us <= delivery.time_us ? read_member(links, id) : NULL;
        const Send *send = known ? find_send(known, &delivery) : NULL;
        if (send && take_link(known, id, send->aside, &link))
            break;
    }
    return link;
}

/* The nearest spawn in the trace that led to this member. */
static bool trace_spawn(WhyLinks *links, MemberId id, WhyLink *link) {
    for (const Member *child; (child = family_member(links->family, id))->parent;
         id = child->parent) {
        const Known *known = child->spawn ? read_member(links, child->parent) : NULL;
        for (size_t i = 0; known && i < known->spawn_count; i++) {
            if (timeline_aside(known->timeline, known->spawns[i]).sequence == child->spawn) {
                link->to = id;
                return take_link(known, child->parent, known->spawns[i], link);
            }
        }
    }
    return false;
}

/* The last delivery in that run up to the point, as an aside; or TIMELINE_NEVER. One that opens a
 * run counts from its start. */
static uint32_t find_delivery(const OrderGraph *graph, WhyPoint point) {
    OrderMoment moment = point.moment;
    const Timeline *timeline = graph->timeline;
    if (moment.node >= graph->run_count)
        return TIMELINE_NEVER;
    const TimelineRun *run = timeline_run(timeline, moment.node);
    uint32_t first = timeline_first_aside_from(timeline, run->started_at + 1);
    if (moment.event == run->started_at) {
        bool opens = first < timeline_aside_count(timeline) &&
                     timeline_aside_position(timeline, first) == run->started_at + 1 &&
                     timeline_aside(timeline, first).type == TRACE_DELIVER;
        return opens ? first : TIMELINE_NEVER;
    }
    uint32_t last = moment.event < run->ended_at ? moment.event : run->ended_at;
    uint32_t end = timeline_first_aside_from(timeline, last + 1);
    for (uint32_t nth = point.aside < end ? point.aside : end; nth-- > first;)
        if (timeline_aside(timeline, nth).type == TRACE_DELIVER &&
            moment_of(timeline, nth).node == moment.node)
            return nth;
    return TIMELINE_NEVER;
}

/* A hook such as 'exit' is caused by no callback, whichever happened to run last. */
static WhyPoint cause_of(const OrderGraph *graph, WhyPoint point) {
    const OrderNode *node = &graph->nodes[point.moment.node];
    uint32_t maker = node->kind == KIND_HOOK ? TIMELINE_NEVER : node->maker;
    return (WhyPoint){point.member, {maker, node->made_at}, TIMELINE_NEVER};
}

/* Moves `point` back along its causes to the nearest delivery, and returns that. */
static uint32_t seek_delivery(const OrderGraph *graph, WhyPoint *point) {
    for (; point->moment.node < graph->count; *point = cause_of(graph, *point)) {
        uint32_t aside = find_delivery(graph, *point);
        if (aside != TIMELINE_NEVER)
            return aside;
    }
    return TIMELINE_NEVER;
}

static void add_link(WhyChain *chain, const WhyLink *link) {
    chain->links = mem_reserve(chain->links, &chain->capacity, chain->count + 1, sizeof *link);
    chain->links[chain->count++] = *link;
}

WhyChain why_links_behind(WhyLinks *links, WhyPoint point, size_t limit) {
    WhyChain chain = {0};
    for (WhyLink link = {0}; chain.count < limit && link.event.type != TRACE_DELIVER;) {
        uint32_t aside = seek_delivery(why_links_graph(links, point.member), &point);
        if (aside != TIMELINE_NEVER)
            link = trace_delivery(links, point.member, aside);
        else if (!trace_spawn(links, point.member, &link))
            break;
        add_link(&chain, &link);
        point = link.from;
    }
    return chain;
}

/* A search from the later point backwards, breadth first, so that it finds a shortest proof. */
typedef struct {
    WhyLinks *links;
    int64_t since_us; /* nothing earlier can follow the first point */
    WhyChain tried;
    size_t leads_to[MAX_TRIED]; /* for each link, the one after it; SIZE_MAX for the last */
} Proof;

/* Returns whether the link is worth following, and new. */
static bool try_link(Proof *proof, const WhyLink *link, size_t leads_to) {
    if (link->event.time_us < proof->since_us || proof->tried.count == MAX_TRIED)
        return false;
    for (size_t i = 0; i < proof->tried.count; i++) {
        const WhyLink *old = &proof->tried.links[i];
        if (old->to == link->to && old->event.sequence == link->event.sequence &&
            old->event.text == link->event.text && old->event.type == link->event.type)
            return false;
    }
    proof->leads_to[proof->tried.count] = leads_to;
    add_link(&proof->tried, link);
    return true;
}

/* Only deliveries among the point's own causes count: how one falls among other callbacks depends
 * on when it arrives. */
static void try_links_behind(Proof *proof, WhyPoint point, size_t leads_to) {
    WhyLink link = {0};
    if (trace_spawn(proof->links, point.member, &link))
        try_link(proof, &link, leads_to);
    Order *order = order_of(proof->links, point.member);
    const OrderGraph *graph = order_graph(order);
    uint32_t aside;
    for (WhyPoint at = point; (aside = seek_delivery(graph, &at)) != TIMELINE_NEVER;
         at = cause_of(graph, at)) {
        link = trace_delivery(proof->links, point.member, aside);
        if (link.event.type != TRACE_SEND)
            continue;
        bool is_certain = at.moment.node == point.moment.node ||
                          order_guaranteed(order, moment_of(graph->timeline, aside), point.moment);
        if (!is_certain || !try_link(proof, &link, leads_to))
            break;
    }
}

static WhyChain chain_from(const Proof *proof, size_t earliest) {
    WhyChain chain = {0};
    for (size_t i = earliest; i != SIZE_MAX; i = proof->leads_to[i])
        chain.count++;
    chain.links = mem_alloc(chain.capacity = chain.count, sizeof(WhyLink));
    for (size_t i = earliest, at = chain.count; i != SIZE_MAX; i = proof->leads_to[i])
        chain.links[--at] = proof->tried.links[i];
    return chain;
}

OrderUnless why_links_unless(WhyLinks *links, WhyPoint point) {
    return order_unless(order_of(links, point.member), point.moment);
}

bool why_links_is_ordered(WhyLinks *links, WhyPoint first, WhyPoint second) {
    return first.member == second.member &&
           order_guaranteed(order_of(links, first.member), first.moment, second.moment);
}

WhyChain why_links_prove(WhyLinks *links, WhyPoint first, WhyPoint second) {
    Order *order = order_of(links, first.member);
    Proof *proof = mem_alloc(1, sizeof *proof);
    proof->links = links;
    proof->since_us = timeline_event(order_graph(order)->timeline, first.moment.event).time_us;
    try_links_behind(proof, second, SIZE_MAX);
    WhyChain chain = {0};
    for (size_t i = 0; i < proof->tried.count && !chain.count; i++) {
        WhyPoint from = proof->tried.links[i].from;
        if (why_links_is_ordered(links, first, from))
            chain = chain_from(proof, i);
        else
            try_links_behind(proof, from, i);
    }
    free(proof->tried.links);
    free(proof);
    return chain;
}
