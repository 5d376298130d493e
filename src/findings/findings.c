#include "findings/rules.h"

#include "base/mem.h"
#include "findings/delays.h"
#include "order/name.h"

#include <stdlib.h>
#include <string.h>

const char *findings_kind_word(FindingKind kind) {
    static const char *const words[FINDING_KIND_COUNT] = {
        [FINDING_STARVATION] = "starvation",
        [FINDING_BLOCKING] = "blocking",
        [FINDING_LAG] = "lag",
        [FINDING_RACE] = "race",
        [FINDING_REJECTION] = "rejection",
        [FINDING_AWAIT] = "await",
        [FINDING_ALIVE] = "alive",
        [FINDING_OUTLIVED] = "outlived",
    };
    return words[kind];
}

/* A finding is known by its title if that is given, and otherwise by its line. */
static bool is_new(Inquiry *inquiry, FindingKind kind, TraceSite site, const char *title) {
    Findings *findings = &inquiry->findings;
    if (!timeline_part_within(inquiry->timeline, inquiry->part, inquiry->only))
        return false;
    for (size_t i = 0; i < findings->count; i++) {
        Finding *known = &findings->items[i];
        bool same_place = known->site.file == site.file && known->site.line == site.line &&
                          (kind != FINDING_ALIVE || known->site.column == site.column);
        if (known->kind == kind && (title ? strcmp(known->title, title) == 0 : same_place)) {
            known->times++;
            return false;
        }
    }
    bool room = inquiry->kept[kind] < FINDINGS_MAX_PER_KIND;
    findings->left_out += !room;
    return room;
}

bool findings_is_new(Inquiry *inquiry, FindingKind kind, TraceSite site) {
    return is_new(inquiry, kind, site, NULL);
}

bool findings_is_new_title(Inquiry *inquiry, FindingKind kind, const char *title) {
    return is_new(inquiry, kind, (TraceSite){0}, title);
}

Finding *findings_add(Inquiry *inquiry, FindingKind kind, TraceSite site, uint32_t event,
                      const char *title, Buf *explanation) {
    Findings *findings = &inquiry->findings;
    findings->items =
        mem_reserve(findings->items, &findings->capacity, findings->count + 1, sizeof(Finding));
    findings->items[findings->count++] = (Finding){.kind = kind,
                                                   .title = mem_strdup(title),
                                                   .explanation = buf_take(explanation),
                                                   .site = site,
                                                   .event = event,
                                                   .part = inquiry->part,
                                                   .times = 1};
    inquiry->kept[kind]++;
    Finding *finding = &findings->items[findings->count - 1];
    finding->stack = async_stack_at(inquiry->timeline, event, ASYNC_STACK_FAR);
    return finding;
}

void findings_note_gap(Inquiry *inquiry, const char *clause) {
    if (!strstr(buf_text(&inquiry->findings.gaps), clause))
        buf_printf(&inquiry->findings.gaps, "%s\n", clause);
}

const char *findings_name(Inquiry *inquiry, uint32_t node, uint32_t beside) {
    return order_name(&inquiry->words, inquiry->graph, node, beside);
}

const TimelineTask *findings_task(const Inquiry *inquiry, uint32_t node) {
    return timeline_task(inquiry->timeline, inquiry->graph->nodes[node].task);
}

int64_t findings_time_us(const Inquiry *inquiry, uint32_t event) {
    uint32_t last = timeline_count(inquiry->timeline) - 1;
    return timeline_event(inquiry->timeline, event < last ? event : last).time_us;
}

int64_t findings_us_since(const Inquiry *inquiry, int64_t time_us) {
    return findings_time_us(inquiry, TIMELINE_NEVER) - time_us;
}

bool findings_was_cut_short(const Inquiry *inquiry) {
    const TraceEvent *finish = timeline_finish(inquiry->timeline);
    return finish == NULL || finish->limit != LIMIT_NONE || finish->signal != 0 ||
           finish->reason != REASON_NONE;
}

bool findings_was_stopped(const Inquiry *inquiry) {
    return findings_was_cut_short(inquiry) && !timeline_is_cut(inquiry->timeline) &&
           !timeline_was_dismissed(inquiry->timeline);
}

TraceSite findings_users_site(const Inquiry *inquiry, uint32_t index) {
    while (index != 0 && findings_task(inquiry, index)->site.file == 0) {
        index = inquiry->graph->nodes[index].maker;
    }
    return findings_task(inquiry, index)->site;
}

bool findings_keeps_alive(const OrderNode *node) {
    return (node->flags & NODE_REF) && !(node->flags & NODE_CANCELLED);
}

uint32_t findings_exit_phase_at(const Timeline *timeline) {
    for (uint32_t at = timeline_count(timeline); at-- > 0;) {
        TraceEvent event = timeline_event(timeline, at);
        if (event.type == TRACE_PHASE) {
            return event.phase == PHASE_EXIT ? at : TIMELINE_NEVER;
        }
    }
    return TIMELINE_NEVER;
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left;
    const Finding *b = right;
    if (a->event != b->event) {
        return a->event < b->event ? -1 : 1;
    }
    return (int)a->kind - (int)b->kind;
}

Findings findings_collect(const Timeline *timeline) {
    return findings_collect_within(timeline, 0);
}

Findings findings_collect_within(const Timeline *timeline, TracePart part) {
    if (timeline_run_count(timeline) == 0) {
        return (Findings){0};
    }
    Inquiry inquiry = {.timeline = timeline,
                       .only = part,
                       .order = order_new(timeline),
                       .words = {.timeline = timeline}};
    inquiry.graph = order_graph(inquiry.order);
    Spool delays;
    spool_init(&delays);
    delays_init(&inquiry, &delays);
    inquiry.is_stuck = mem_alloc((size_t)timeline_part_count(timeline) + 1, sizeof(bool));
    findings_seek_starvation(&inquiry);
    findings_seek_blocking(&inquiry);
    findings_seek_lag(&inquiry);
    spool_done(&delays);
    findings_seek_races(&inquiry);
    findings_seek_rejections(&inquiry);
    findings_seek_awaits(&inquiry);
    findings_seek_alive(&inquiry);
    findings_seek_outlived(&inquiry);
    findings_note_unseen(&inquiry);
    free(inquiry.is_stuck);
    phrase_done(&inquiry.words);
    order_free(inquiry.order);
    if (inquiry.findings.count > 0) {
        qsort(inquiry.findings.items, inquiry.findings.count, sizeof(Finding), compare_findings);
    }
    return inquiry.findings;
}

void findings_done(Findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->items[i].title);
        free(findings->items[i].explanation);
    }
    free(findings->items);
    buf_done(&findings->gaps);
    *findings = (Findings){0};
}
