/* Adds to the answers about one timeline where they are, and what links them to other timelines. */
#include "report/why_run.h"

#include "report/answer_json.h"
#include "report/why_links.h"
#include "report/why_subject.h"
#include "report/why_unless.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Two threads may pass a message to and fro for ever. */
    MAX_LINKS_SHOWN = 6
};

typedef struct {
    const Outline *outline;
    WhyLinks *links;
    const WhyRetest *retest;
    Answer answer;
    Phrases words; /* of no timeline */
} Teller;

static Teller teller_new(const Outline *outline) {
    return (Teller){.outline = outline, .links = why_links_new(outline_family(outline))};
}

static void teller_done(Teller *tell, Buf *out) {
    answer_add_text(out, &tell->answer);
    answer_done(&tell->answer);
    phrase_done(&tell->words);
    why_links_free(tell->links);
}

static const OrderGraph *graph_of(Teller *tell, MemberId member) {
    return why_links_graph(tell->links, member);
}

static const char *id_of(const Teller *tell, Scope scope) {
    const OutlineRow *row = outline_find(tell->outline, scope);
    return row ? row->id : "terminal";
}

static const char *title_of(Teller *tell, Scope scope) {
    Buf title = {0};
    outline_add_title(&title, outline_find(tell->outline, scope));
    return phrase_keep(&tell->words, &title);
}

/* "p2 `node a.js`", or "the test p2.t1 `adds`, in p2 `node a.js`". */
static const char *where(Teller *tell, Scope scope) {
    const char *member = title_of(tell, (Scope){scope.member, 0});
    if (!scope.part)
        return member;
    bool is_test = outline_find(tell->outline, scope)->kind == PART_TEST;
    return phrase_say(&tell->words,
                      is_test ? _("the test {part} of {process}")
                              : _("the request {part} of {process}"),
                      {"part", title_of(tell, scope)}, {"process", member});
}

static bool goes_without_saying(const Teller *tell, Scope scope) {
    const Family *family = outline_family(tell->outline);
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++)
        if (id != scope.member && family_member(family, id)->traced)
            return scope.member == MEMBER_TERMINAL;
    return !scope.part;
}

static void set_scope(json_t *object, const Teller *tell, Scope scope) {
    json_object_set_new(object, "process", json_string(id_of(tell, (Scope){scope.member, 0})));
    if (scope.part)
        json_object_set_new(object, "part", json_string(id_of(tell, scope)));
}

static Scope sender_of(const WhyLink *link) {
    return (Scope){link->from.member, link->event.part};
}

/* A listener that only sends has no name in the trace but the one that the send gives. */
static const char *sender_name(Phrases *words, const OrderGraph *graph, const WhyLink *link) {
    uint32_t node = link->from.moment.node;
    if (link->event.name && timeline_task(graph->timeline, graph->nodes[node].task)->internal)
        return phrase_string(words, link->event.name);
    return order_name(words, graph, node, node);
}

static void add_link(Teller *tell, const WhyLink *link) {
    const char *to = id_of(tell, (Scope){link->to, 0});
    if (link->event.type == TRACE_DELIVER) {
        answer_say(&tell->answer, ANSWER_TEXT, TIMELINE_NEVER,
                   _("{process} got a message at {time}, whose sending is not in the trace."),
                   {"process", to}, {"time", DURATION(link->event.time_us)});
        return;
    }
    const OrderGraph *graph = graph_of(tell, link->from.member);
    Phrases words = {.timeline = graph->timeline};
    const char *sender = sender_name(&words, graph, link);
    if (link->event.site.file)
        sender = phrase_say(&words, _("{name} at {place}"), {"name", sender},
                            {"place", phrase_site(&words, link->event.site)});
    answer_say(&tell->answer, ANSWER_TEXT, TIMELINE_NEVER,
               link->event.type == TRACE_SPAWN
                   ? _("{process} was started at {time} by {callback}, in {part}.")
                   : _("{process} got a message that was sent at {time} by {callback}, in {part}."),
               {"process", to}, {"time", DURATION(link->event.time_us)}, {"callback", sender},
               {"part", where(tell, sender_of(link))});
    answer_add_source(&tell->answer, graph->timeline, link->event.site, TIMELINE_NEVER);
    phrase_done(&words);
}

static void add_chain(Teller *tell, const char *heading, const WhyChain *chain) {
    if (!chain->count)
        return;
    answer_add_blank(&tell->answer);
    answer_say(&tell->answer, ANSWER_HEADING, TIMELINE_NEVER, heading);
    for (size_t i = 0; i < chain->count && i < MAX_LINKS_SHOWN; i++)
        add_link(tell, &chain->links[i]);
    if (chain->count > MAX_LINKS_SHOWN)
        answer_say(&tell->answer, ANSWER_TEXT, TIMELINE_NEVER, _("(and earlier ones)"));
}

static json_t *link_json(Teller *tell, const WhyLink *link) {
    json_t *object =
        json_pack("{ss ss}", "link", link->event.type == TRACE_SPAWN ? "spawn" : "message", "to",
                  id_of(tell, (Scope){link->to, 0}));
    if (link->event.type == TRACE_DELIVER)
        return object;
    const OrderGraph *graph = graph_of(tell, link->from.member);
    Phrases words = {.timeline = graph->timeline};
    set_scope(object, tell, sender_of(link));
    json_object_set_new(object, "task", json_integer(graph->nodes[link->from.moment.node].task));
    json_object_set_new(object, "name", json_string(sender_name(&words, graph, link)));
    json_object_set_new(object, "time", json_real(answer_json_ms(link->event.time_us)));
    answer_json_set_site(object, graph->timeline, link->event.site);
    phrase_done(&words);
    return object;
}

static void set_chain(json_t *object, Teller *tell, const WhyChain *chain) {
    if (!chain->count)
        return;
    json_t *array = json_array();
    for (size_t i = 0; i < chain->count; i++)
        json_array_append_new(array, link_json(tell, &chain->links[i]));
    json_object_set_new(object, "links", array);
}

static WhyPoint point_of(Teller *tell, WhyFound found) {
    return why_links_point(tell->links, found.scope.member, found.subject.event);
}

void why_run_explain(Buf *out, const Outline *outline, WhyFound found, WhyForm form) {
    Teller tell = teller_new(outline);
    const Timeline *timeline = graph_of(&tell, found.scope.member)->timeline;
    WhyChain chain = why_links_behind(tell.links, point_of(&tell, found), MAX_LINKS_SHOWN + 1);
    if (form == WHY_AS_JSON) {
        json_t *object = why_explain_json(timeline, found.subject);
        set_scope(object, &tell, found.scope);
        set_chain(object, &tell, &chain);
        jsontext_add_line(out, object);
    } else {
        if (!goes_without_saying(&tell, found.scope))
            answer_say(&tell.answer, ANSWER_HEADING, TIMELINE_NEVER, _("In {part}:"),
                       {"part", where(&tell, found.scope)});
        (form == WHY_AS_TEXT ? why_explain : why_explain_all)(&tell.answer, timeline,
                                                              found.subject);
        add_chain(&tell, _("What led to that, latest first:"), &chain);
    }
    free(chain.links);
    teller_done(&tell, out);
}

static WhyVerdict compare_within(Buf *out, Teller *tell, const WhyFound pair[2], WhyForm form) {
    Family *family = outline_family(tell->outline);
    Scope a = pair[0].scope;
    Scope b = pair[1].scope;
    const Timeline *timeline = family_open(family, a.member);
    WhyVerdict verdict = WHY_NOT_GUARANTEED;
    if (form == WHY_AS_JSON) {
        json_t *object =
            why_compare_json(timeline, pair[0].subject, pair[1].subject, tell->retest, &verdict);
        set_scope(json_object_get(object, "a"), tell, a);
        set_scope(json_object_get(object, "b"), tell, b);
        jsontext_add_line(out, object);
    } else {
        if (a.part != b.part)
            answer_say(
                &tell->answer, ANSWER_HEADING, TIMELINE_NEVER,
                !a.part ? _("In {process}, with the first name in no test or request and the "
                            "second in {second}:")
                : !b.part
                    ? _("In {process}, with the first name in {first} and the second in no test or "
                        "request:")
                    : _("In {process}, with the first name in {first} and the second in {second}:"),
                {"process", where(tell, (Scope){a.member, 0})}, {"first", title_of(tell, a)},
                {"second", title_of(tell, b)});
        else if (!goes_without_saying(tell, a))
            answer_say(&tell->answer, ANSWER_HEADING, TIMELINE_NEVER, _("In {part}:"),
                       {"part", where(tell, a)});
        verdict =
            why_compare(&tell->answer, timeline, pair[0].subject, pair[1].subject, tell->retest);
    }
    family_close(family, a.member);
    return verdict;
}

/* How two moments fell on the run's one clock, and what links them. */
typedef struct {
    const WhyFound *pair;
    const char *names[2];
    int64_t times_us[2];
    int first; /* 0 or 1 */
    WhyChain proof;
    OrderUnless unless[2]; /* of a proof: for the member of each, unless they are one */
} Crossing;

static Crossing cross(Teller *tell, const WhyFound pair[2]) {
    Crossing crossing = {.pair = pair};
    for (int i = 0; i < 2; i++) {
        const OrderGraph *graph = graph_of(tell, pair[i].scope.member);
        Phrases words = {.timeline = graph->timeline};
        uint32_t node = point_of(tell, pair[i]).moment.node;
        crossing.names[i] =
            phrase_say(&tell->words, _("{name} in {process}"),
                       {"name", why_subject_name(&words, graph, pair[i].subject, node)},
                       {"process", id_of(tell, (Scope){pair[i].scope.member, 0})});
        crossing.times_us[i] = pair[i].ran
                                   ? timeline_event(graph->timeline, pair[i].subject.event).time_us
                                   : INT64_MAX;
        phrase_done(&words);
    }
    int first = crossing.first = crossing.times_us[1] < crossing.times_us[0];
    if (pair[!first].ran)
        crossing.proof =
            why_links_prove(tell->links, point_of(tell, pair[first]), point_of(tell, pair[!first]));
    for (int i = 0; i < 2 && crossing.proof.count; i++)
        if (i == first || pair[0].scope.member != pair[1].scope.member)
            crossing.unless[i] = why_links_unless(tell->links, point_of(tell, pair[i]));
    return crossing;
}

static int64_t margin_us(const Crossing *crossing) {
    return crossing->times_us[!crossing->first] - crossing->times_us[crossing->first];
}

static const char *reason_of(Teller *tell, const Crossing *crossing) {
    const char *first = crossing->names[crossing->first];
    if (crossing->proof.count)
        return phrase_say(
            &tell->words,
            _("nothing runs before it is started, and no message arrives before it is sent. Here "
              "{first} comes before such a link, which leads to {second}."),
            {"first", first}, {"second", crossing->names[!crossing->first]});
    Buf text = {0};
    prose_add(&text, _("each process and thread has a loop of its own, and no chain of spawns or "
                       "messages leads from the one to the other."));
    if (crossing->pair[!crossing->first].ran)
        prose_add(&text,
                  _("This time {first} was ahead by {margin}. An order that a file, a socket, "
                    "shared memory or an exit imposes is not seen."),
                  {"first", first}, {"margin", DURATION(margin_us(crossing))});
    return phrase_keep(&tell->words, &text);
}

static json_t *crossing_json(Teller *tell, const Crossing *crossing) {
    json_t *object = json_object();
    for (int i = 0; i < 2; i++) {
        WhyFound found = crossing->pair[i];
        json_t *party = why_subject_json(graph_of(tell, found.scope.member), found.subject);
        set_scope(party, tell, found.scope);
        json_object_set_new(object, i ? "b" : "a", party);
    }
    if (!crossing->pair[crossing->first].ran)
        return object;
    bool proved = crossing->proof.count > 0;
    json_object_update_new(object, json_pack("{ss ss ss ss}", "first", crossing->first ? "b" : "a",
                                             "verdict", proved ? "guaranteed" : "timing", "rule",
                                             proved ? "link" : "unlinked", "reason",
                                             reason_of(tell, crossing)));
    if (!proved && crossing->pair[!crossing->first].ran)
        json_object_set_new(object, "margin", json_real(answer_json_ms(margin_us(crossing))));
    set_chain(object, tell, &crossing->proof);
    for (int i = 0; i < 2; i++)
        why_unless_set_json(object, graph_of(tell, crossing->pair[i].scope.member),
                            &crossing->unless[i], tell->retest);
    return object;
}

static void tell_crossing(Teller *tell, const Crossing *crossing) {
    Answer *answer = &tell->answer;
    int first = crossing->first;
    if (!crossing->pair[first].ran) {
        answer_say(answer, ANSWER_HEADLINE, TIMELINE_NEVER,
                   _("Neither of the two runs in this trace, so there is no order to explain."));
        return;
    }
    bool both = crossing->pair[!first].ran;
    answer_say(answer, ANSWER_HEADLINE, TIMELINE_NEVER,
               !both   ? _("{first} came, but {second} does not run in this trace.")
               : first ? _("It was the other way round: {first} came before {second}.")
                       : _("{first} came before {second}."),
               {"first", crossing->names[first]}, {"second", crossing->names[!first]});
    answer_add_blank(answer);
    answer_say(answer, ANSWER_VERDICT, TIMELINE_NEVER,
               crossing->proof.count
                   ? why_unless_verdict(&crossing->unless[!crossing->unless[0].count], tell->retest)
                   : _("Timing, as far as the trace shows: {reason}"),
               {"reason", reason_of(tell, crossing)});
    answer_add_blank(answer);
    for (int i = first, told = 0; told < 1 + both; i = !i, told++)
        answer_say(answer, ANSWER_TEXT, TIMELINE_NEVER,
                   told ? _("The second was at {time}, in {part}.")
                        : _("The first was at {time}, in {part}."),
                   {"time", DURATION(crossing->times_us[i])},
                   {"part", where(tell, crossing->pair[i].scope)});
    add_chain(tell, _("What links them, latest first:"), &crossing->proof);
    Buf list = {0};
    for (int i = 0; i < 2; i++)
        why_unless_add_list(&list, graph_of(tell, crossing->pair[i].scope.member),
                            &crossing->unless[i]);
    if (list.len)
        why_unless_add(answer, buf_text(&list), tell->retest);
    buf_done(&list);
}

/* What one loop leaves to timing, a message and its answer may yet decide. */
static bool needs_links(Teller *tell, const Crossing *crossing) {
    WhyPoint first = point_of(tell, crossing->pair[crossing->first]);
    WhyPoint second = point_of(tell, crossing->pair[!crossing->first]);
    return first.member != second.member ||
           (crossing->proof.count && !why_links_is_ordered(tell->links, first, second));
}

WhyVerdict why_run_compare(Buf *out, const Outline *outline, WhyFound a, WhyFound b, WhyForm form,
                           const WhyRetest *retest) {
    Teller tell = teller_new(outline);
    const WhyFound pair[] = {a, b};
    Crossing crossing = cross(&tell, pair);
    WhyVerdict verdict = WHY_NOT_GUARANTEED;
    tell.retest = retest;
    if (crossing.proof.count && crossing.first == 0)
        verdict =
            crossing.unless[0].count || crossing.unless[1].count ? WHY_UNLESS : WHY_GUARANTEED;
    if (!needs_links(&tell, &crossing))
        verdict = compare_within(out, &tell, pair, form);
    else if (form == WHY_AS_JSON)
        jsontext_add_line(out, crossing_json(&tell, &crossing));
    else
        tell_crossing(&tell, &crossing);
    free(crossing.proof.links);
    teller_done(&tell, out);
    return verdict;
}
