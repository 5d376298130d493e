/* A race may change which callback prints a line, so a line goes by its text. A callback goes by
 * its causal path. Where that finds nothing, either goes by the name that it was asked for. */
#include "retest/witness.h"

#include "match/match.h"
#include "match/members.h"
#include "report/why_subject.h"

#include <string.h>

/* One other run. */
typedef struct {
    const RetestQuestion *question;
    Family *first, *family;
    Outline *outline;
    MemberMatch members;
} Rerun;

typedef struct {
    MemberId member;
    WhySubject subject; /* its event is TIMELINE_NEVER if it did not happen */
    int64_t time_us;
} Sighting;

static const WhySubject NOWHERE = {TIMELINE_NEVER, 0};

void witness_init(Witness *witness, const RetestQuestion *question) {
    WhyFound a = question->found[0];
    Order *order = order_new(family_open(outline_family(question->outline), a.scope.member));
    *witness = (Witness){.question = question,
                         .order = order,
                         .unless = order_unless(order, order_moment(order, a.subject.event))};
}

void witness_done(Witness *witness) {
    order_free(witness->order);
    family_close(outline_family(witness->question->outline),
                 witness->question->found[0].scope.member);
}

static MemberId partner_of(const Rerun *rerun, MemberId member) {
    if (member == family_main_id(rerun->first))
        return family_main_id(rerun->family);
    return rerun->members.partners[0][member];
}

static WhySubject find_callback(const Timeline *first, const Timeline *other, WhySubject subject) {
    Match *match = match_new(first, other);
    uint32_t run = match_run(match, 0, timeline_run_around(first, subject.event));
    match_free(match);
    return run == TIMELINE_NEVER ? NOWHERE : (WhySubject){timeline_run(other, run)->started_at, 0};
}

/* An id, or a count of matches, means something else in another run. */
static Sighting find_by_name(const Rerun *rerun, int which) {
    const char *name = rerun->question->names[which];
    Sighting sighting = {.subject = NOWHERE};
    WhyFound found;
    Buf error = {0};
    if (!strpbrk(name, "@#") && !rerun->question->only &&
        why_run_find(rerun->outline, NULL, name, &found, &error) == 0 && found.ran)
        sighting = (Sighting){found.scope.member, found.subject, 0};
    buf_done(&error);
    return sighting;
}

static Sighting find(const Rerun *rerun, int which) {
    WhyFound found = rerun->question->found[which];
    Sighting sighting = {partner_of(rerun, found.scope.member), NOWHERE, 0};
    const Timeline *first = family_open(rerun->first, found.scope.member);
    WhySubjectKind kind = why_subject_kind(first, found.subject);
    bool has_partner = sighting.member != 0 || found.scope.member == family_main_id(rerun->first);
    const Timeline *other = has_partner ? family_open(rerun->family, sighting.member) : NULL;
    if (other) {
        sighting.subject = kind == SUBJECT_CALLBACK ? find_callback(first, other, found.subject)
                                                    : why_find_alike(first, found.subject, other);
        family_close(rerun->family, sighting.member);
    }
    family_close(rerun->first, found.scope.member);
    if (sighting.subject.event == TIMELINE_NEVER)
        sighting = find_by_name(rerun, which);
    if (sighting.subject.event != TIMELINE_NEVER) {
        const Timeline *timeline = family_open(rerun->family, sighting.member);
        sighting.time_us = timeline_event(timeline, sighting.subject.event).time_us;
        if (why_subject_kind(timeline, sighting.subject) != kind)
            sighting.subject = NOWHERE;
        family_close(rerun->family, sighting.member);
    }
    return sighting;
}

static bool is_before(Sighting a, Sighting b) {
    if (a.member != b.member)
        return a.time_us < b.time_us;
    return a.subject.event != b.subject.event ? a.subject.event < b.subject.event
                                              : a.subject.offset < b.subject.offset;
}

static uint32_t partner_run(const Match *match, const OrderGraph *graph, uint32_t node) {
    if (node < graph->run_count)
        return match_run(match, 0, node);
    TraceTask task = match_task(match, 0, graph->nodes[node].task);
    return task == TIMELINE_NEVER ? task : timeline_task(match_timeline(match, 1), task)->last_run;
}

static void note_turns(Witness *witness, const Rerun *rerun) {
    const OrderGraph *graph = order_graph(witness->order);
    MemberId member = partner_of(rerun, witness->question->found[0].scope.member);
    const Timeline *other = family_open(rerun->family, member);
    if (!other)
        return;
    Match *match = match_new(graph->timeline, other);
    for (uint32_t i = 0; i < witness->unless.count; i++) {
        const OrderCondition *race = &witness->unless.conditions[i];
        witness->turned[i] |=
            partner_run(match, graph, race->second) < partner_run(match, graph, race->first);
    }
    match_free(match);
    family_close(rerun->family, member);
}

bool witness_sees_swap(void *context, Family *family) {
    Witness *witness = context;
    Family *first = outline_family(witness->question->outline);
    Rerun rerun = {witness->question, first, family, outline_new(family),
                   members_match(first, family, NULL)};
    Sighting a = find(&rerun, 0);
    Sighting b = find(&rerun, 1);
    note_turns(witness, &rerun);
    members_done(&rerun.members);
    outline_free(rerun.outline);

    witness->runs++;
    if (b.subject.event == TIMELINE_NEVER)
        return false;
    if (a.subject.event == TIMELINE_NEVER)
        return witness->lost_a = family_finish(family)->code != family_finish(first)->code;
    witness->runs_with_both++;
    return is_before(b, a);
}
