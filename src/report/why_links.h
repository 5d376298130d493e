/* What leads from one process or thread to another: a spawn, or a message. */
#pragma once

#include "family/family.h"
#include "order/unless.h"

typedef struct {
    MemberId member;
    OrderMoment moment; /* for an aside, its run and the event after it */
    uint32_t aside;     /* TIMELINE_NEVER for an event */
} WhyPoint;

typedef struct {
    /* A spawn or a send; or a delivery, whose sending is not in the trace. */
    TraceEvent event;
    WhyPoint from; /* unknown for a delivery */
    MemberId to;
} WhyLink;

/* `WhyChain chain = {0}` is an empty one; free() releases its links. The latest comes first. */
typedef struct {
    WhyLink *links;
    size_t count, capacity;
} WhyChain;

typedef struct WhyLinks WhyLinks;

/* `family` must outlive it. The timelines that it reads stay open until it is freed. */
WhyLinks *why_links_new(Family *family);
void why_links_free(WhyLinks *links);
/* The member must be a traced one. */
const OrderGraph *why_links_graph(WhyLinks *links, MemberId member);
WhyPoint why_links_point(WhyLinks *links, MemberId member, uint32_t event);

/* The link that the causes of `point` go back to, and so on from there, up to `limit` of them. */
WhyChain why_links_behind(WhyLinks *links, WhyPoint point, size_t limit);
/* What could make the member do other than it did, up to the point. */
OrderUnless why_links_unless(WhyLinks *links, WhyPoint point);
/* Whether the two are in one member, whose own loop guarantees their order. */
bool why_links_is_ordered(WhyLinks *links, WhyPoint first, WhyPoint second);
/* Links by which `first` must come before `second`; none if none are found. */
WhyChain why_links_prove(WhyLinks *links, WhyPoint first, WhyPoint second);
