/* The answers of why, in words. */
#include "report/why_subject.h"

#include "base/text.h"
#include "report/async_stack.h"
#include "report/why_unless.h"
#include "words/label.h"

#include <string.h>

enum {
    /* Names in a list are padded to the longest, up to this. */
    MAX_NAME_COLS = 24
};

typedef struct {
    Answer *answer;
    const Timeline *timeline;
    Order *order;
    const OrderGraph *graph;
    Phrases words;
} Teller;

static Teller teller_new(Answer *answer, const Timeline *timeline) {
    Order *order = order_new(timeline);
    return (Teller){answer, timeline, order, order_graph(order), {.timeline = timeline}};
}

static void teller_done(Teller *tell) {
    phrase_done(&tell->words);
    order_free(tell->order);
}

static const char *name_of(Teller *tell, uint32_t node) {
    return order_name(&tell->words, tell->graph, node, node);
}

static const TimelineTask *task_of(const Teller *tell, uint32_t node) {
    return timeline_task(tell->timeline, tell->graph->nodes[node].task);
}

/* A name that is not the one in the panels and in `trace` is introduced along with that one. */
static const char *with_label(Teller *tell, const char *name, uint32_t node) {
    Buf text = {0};
    label_add_task(&text, tell->timeline, tell->graph->nodes[node].task, TIMELINE_NEVER);
    const char *label = phrase_keep(&tell->words, &text);
    return strstr(name, label) ? name
                               : phrase_printf(&tell->words, "%s (shown as %s)", name, label);
}

static const char *time_of(Teller *tell, uint32_t event) {
    return phrase_duration(&tell->words, timeline_event(tell->timeline, event).time_us);
}

/* "ran at 6 ms, in the timers phase of turn 1", or what became of it instead. */
static const char *fate(Teller *tell, uint32_t index) {
    const OrderNode *node = &tell->graph->nodes[index];
    Phrases *words = &tell->words;
    if (node->flags & NODE_CANCELLED) {
        uint32_t by = order_graph_node_at(tell->graph, node->left_at);
        return phrase_printf(words, "never ran: it was cleared at %s, during %s",
                             time_of(tell, node->left_at), name_of(tell, by));
    }
    if (index >= tell->graph->run_count) {
        if (timeline_finish(tell->timeline) == NULL) {
            return "has not run yet";
        }
        if (timeline_is_cut(tell->timeline)) {
            return "had not run when the trace was cut off";
        }
        return node->flags & NODE_REF || !timeline_is_complete(tell->timeline)
                   ? "never ran: it was still waiting when the run ended"
                   : "never ran: it was unref'd, so the loop did not wait for it";
    }
    const TimelineRun *run = timeline_run(tell->timeline, index);
    const char *when = time_of(tell, run->started_at);
    if (index == 0) {
        return "ran first of all, before the loop began";
    }
    if (node->root != index) {
        return phrase_printf(words, "ran at %s, in the drain %s %s", when,
                             run->outer != TIMELINE_NEVER ? "inside" : "after",
                             name_of(tell, node->root));
    }
    return phrase_printf(words, "ran at %s, in the %s phase of turn %u", when,
                         trace_phase_word(run->phase), run->turn);
}

static const char *timer_readiness(Teller *tell, const OrderNode *timer) {
    Phrases *words = &tell->words;
    TraceEvent wait = timeline_event(tell->timeline, timer->made_at);
    const char *delay = phrase_duration(words, wait.delay_us);
    if (wait.asked_us == wait.delay_us) {
        return phrase_printf(words, "when its %s had passed", delay);
    }
    return phrase_printf(words, "when its %s had passed (%s takes %s to mean %s)", delay,
                         tell->graph->host == HOST_BROWSER ? "a browser" : "Node",
                         phrase_duration(words, wait.asked_us), delay);
}

static const char *readiness(Teller *tell, uint32_t index) {
    const OrderNode *node = &tell->graph->nodes[index];
    if (order_is_timer(node)) {
        return timer_readiness(tell, node);
    }
    if (order_is_io(node)) {
        return "when the loop picked up its result";
    }
    if (order_is_reaction(node) && node->subscriber == node->maker) {
        return "at once, since its promise had already settled";
    }
    if (order_is_reaction(node)) {
        uint32_t settler = node->maker;
        while ((task_of(tell, settler)->internal || order_name_is_hidden(tell->graph, settler)) &&
               tell->graph->nodes[settler].root != settler) {
            settler = tell->graph->nodes[settler].maker;
        }
        bool passed_on = settler != node->maker && !task_of(tell, node->maker)->internal;
        return phrase_printf(&tell->words, "when its promise was settled by %s%s",
                             passed_on ? "a hidden promise job, with a result from " : "",
                             order_name(&tell->words, tell->graph, settler, index));
    }
    TraceType made_by = timeline_event(tell->timeline, node->made_at).type;
    return made_by == TRACE_ENQUEUE ? "as soon as it was scheduled" : "when the host queued it";
}

static const char *cause_detail(Teller *tell, uint32_t node) {
    const TimelineTask *task = task_of(tell, node);
    const char *how = task->api != 0 ? phrase_string(&tell->words, task->api)
                                     : phrase_kind(&tell->words, tell->graph->nodes[node].task);
    const char *at = phrase_at(&tell->words, why_node_site(tell->graph, node));
    return node == 0 ? "" : phrase_printf(&tell->words, "%s%s", how, at);
}

static const char *ahead_detail(Teller *tell, uint32_t node) {
    const TimelineRun *run = timeline_run(tell->timeline, node);
    if (run->ended_at == TIMELINE_NEVER) {
        bool known = timeline_finish(tell->timeline) && !timeline_is_cut(tell->timeline);
        return known ? "which never finished" : "which is still running where the trace ends";
    }
    int64_t end_us = timeline_event(tell->timeline, run->ended_at).time_us;
    int64_t took_us = end_us - timeline_event(tell->timeline, run->started_at).time_us;
    const char *kind =
        node == 0 ? ""
                  : phrase_printf(&tell->words, "%s%s", phrase_kind(&tell->words, run->task),
                                  phrase_at(&tell->words, task_of(tell, node)->site));
    if (took_us == 0) {
        return kind;
    }
    return phrase_printf(&tell->words, "%s%swhich took %s", kind, node == 0 ? "" : ", ",
                         phrase_duration(&tell->words, took_us));
}

static void add_list(Teller *tell, const WhyList *list, const char *(*detail)(Teller *, uint32_t)) {
    size_t column = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const char *name = name_of(tell, list->entries[i].node);
        size_t cols = text_width(name, strlen(name));
        column = cols > column && cols <= MAX_NAME_COLS ? cols : column;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t node = list->entries[i].node;
        uint32_t times = list->entries[i].times;
        if (i == WHY_LIST_HEAD && list->left_out > 0) {
            answer_printf(tell->answer, ANSWER_ITEM, TIMELINE_NEVER, "(%u more)", list->left_out);
        }
        const char *name = name_of(tell, node);
        const char *more = detail(tell, node);
        if (times > 1) {
            more = phrase_printf(&tell->words, "%s (%u in a row)", more, times);
        }
        size_t cols = text_width(name, strlen(name));
        size_t pad = *more == '\0' ? 0 : 2 + (cols < column ? column - cols : 0);
        answer_printf(tell->answer, ANSWER_ITEM, order_graph_event_of(tell->graph, node),
                      "%s%*s%s%s", name, (int)pad, "", more,
                      task_of(tell, node)->inferred ? " (inferred)" : "");
    }
    if (list->folded > 0) {
        answer_printf(tell->answer, ANSWER_ITEM, TIMELINE_NEVER,
                      "(%s of Node's or node_modules' not shown)",
                      phrase_count(&tell->words, list->folded, "callback"));
    }
}

static void add_wait(Teller *tell, uint32_t index, const WhyHistory *history) {
    if (history->ready_at == TIMELINE_NEVER) {
        return;
    }
    Buf text = {0};
    buf_printf(&text, "It was ready at %s, %s", phrase_duration(&tell->words, history->ready_us),
               readiness(tell, index));
    bool alone = history->ahead.count == 0 && history->ahead.folded == 0;
    int64_t waited_us = 0;
    if (index < tell->graph->run_count) {
        waited_us = timeline_event(tell->timeline, tell->graph->nodes[index].left_at).time_us -
                    history->ready_us;
    }
    if (alone) {
        buf_puts(&text, ", and nothing was ahead of it.");
    } else if (waited_us > 0) {
        buf_printf(&text, ". It waited %s behind:", phrase_duration(&tell->words, waited_us));
    } else {
        buf_puts(&text, ". It waited behind:");
    }
    answer_add_blank(tell->answer);
    answer_add(tell->answer, ANSWER_TEXT, history->ready_at, &text);
    add_list(tell, &history->ahead, ahead_detail);
}

static void add_origin(Teller *tell, const char *who, uint32_t node) {
    uint32_t made_at = task_of(tell, node)->created_at;
    answer_printf(tell->answer, ANSWER_TEXT, made_at, "%s is %s.", who,
                  why_node_origin(&tell->words, tell->graph, node));
    answer_add_source(tell->answer, tell->timeline, why_node_site(tell->graph, node), made_at);
}

/* A program that is still running goes without saying. */
static void add_gap(Teller *tell) {
    if (timeline_is_complete(tell->timeline) || timeline_finish(tell->timeline) == NULL) {
        return;
    }
    Buf gap = {0};
    label_add_gap(&gap, tell->timeline);
    answer_add_blank(tell->answer);
    answer_add(tell->answer, ANSWER_TEXT, TIMELINE_NEVER, &gap);
}

static void explain(Answer *answer, const Timeline *timeline, WhySubject subject, bool all) {
    Teller tell = teller_new(answer, timeline);
    uint32_t node = order_graph_node_at(tell.graph, subject.event);
    const char *name = name_of(&tell, node);
    WhySubjectKind kind = why_subject_kind(timeline, subject);
    if (kind == SUBJECT_CALLBACK) {
        answer_printf(answer, ANSWER_HEADLINE, subject.event, "%s %s.", name, fate(&tell, node));
    } else {
        answer_printf(answer, ANSWER_HEADLINE, subject.event, "%s was %s %s, which %s.",
                      why_subject_name(&tell.words, tell.graph, subject, node),
                      kind == SUBJECT_LINE ? "printed by" : "called during", name,
                      fate(&tell, node));
        answer_add_source(answer, timeline, why_subject_site(timeline, subject), subject.event);
    }
    if (node != 0) {
        WhyHistory history = why_history(tell.graph, node, all);
        answer_add_blank(answer);
        add_origin(&tell, with_label(&tell, name, node), node);
        add_wait(&tell, node, &history);
        answer_add_blank(answer);
        answer_printf(answer, ANSWER_HEADING, TIMELINE_NEVER, "Chain of causes:");
        add_list(&tell, &history.causes, cause_detail);
        AsyncStack stack = async_stack_at(timeline, subject.event, ASYNC_STACK_FAR);
        if (stack.count > 0) {
            answer_add_blank(answer);
            async_stack_add_answer(answer, timeline, &stack, ASYNC_STACK_MAX_FRAMES);
        }
    }
    add_gap(&tell);
    teller_done(&tell);
}

void why_explain(Answer *answer, const Timeline *timeline, WhySubject subject) {
    explain(answer, timeline, subject, false);
}

void why_explain_all(Answer *answer, const Timeline *timeline, WhySubject subject) {
    explain(answer, timeline, subject, true);
}

static void add_verdict(Buf *out, const Order *order, const OrderDecision *decision,
                        const WhyRetest *retest) {
    bool unproved = decision->reason.rule >= RULE_PROMISE;
    buf_puts(out, decision->guaranteed ? why_unless_lead(&decision->unless, retest)
                  : unproved           ? "Timing, as far as the trace shows: "
                                       : "Timing: ");
    order_add_reason(out, order, decision);
}

/* One of the two, with the line that scheduled it. */
static void add_party(Teller *tell, WhySubject subject, uint32_t node, uint32_t beside) {
    Phrases *words = &tell->words;
    const char *name = with_label(tell, order_name(words, tell->graph, node, beside), node);
    WhySubjectKind kind = why_subject_kind(tell->timeline, subject);
    if (kind == SUBJECT_CALLBACK) {
        if (node != 0) {
            add_origin(tell, name, node);
        }
        return;
    }
    const char *lead =
        phrase_printf(words, "%s was %s %s", why_subject_name(words, tell->graph, subject, beside),
                      kind == SUBJECT_LINE ? "printed by" : "called during", name);
    if (node == 0 || node == beside) {
        answer_printf(tell->answer, ANSWER_TEXT, subject.event, "%s.", lead);
        answer_add_source(tell->answer, tell->timeline, why_subject_site(tell->timeline, subject),
                          subject.event);
    } else {
        add_origin(tell, phrase_printf(words, "%s, which", lead), node);
    }
}

static void add_headline(Teller *tell, WhySubject first, WhySubject second, bool reversed) {
    uint32_t a = order_graph_node_at(tell->graph, first.event);
    uint32_t b = order_graph_node_at(tell->graph, second.event);
    const char *a_name = why_subject_name(&tell->words, tell->graph, first, b);
    const char *b_name = why_subject_name(&tell->words, tell->graph, second, a);
    bool ran = why_subject_kind(tell->timeline, first) != SUBJECT_LINE &&
               why_subject_kind(tell->timeline, second) != SUBJECT_LINE;
    if (b >= tell->graph->run_count) {
        answer_printf(tell->answer, ANSWER_HEADLINE, first.event, "%s %s, and %s %s.", a_name,
                      ran ? "ran" : "was printed", b_name, fate(tell, b));
    } else {
        answer_printf(tell->answer, ANSWER_HEADLINE, first.event, "%s%s %s before %s.",
                      reversed ? "It was the other way round: " : "", a_name, ran ? "ran" : "came",
                      b_name);
    }
}

static WhyVerdict tell_order(Teller *tell, WhySubject first, WhySubject second, bool reversed,
                             const WhyRetest *retest) {
    OrderMoment a = order_moment(tell->order, first.event);
    OrderMoment b = order_moment(tell->order, second.event);
    OrderDecision decision = order_decide(tell->order, a, b);
    add_headline(tell, first, second, reversed);
    answer_add_blank(tell->answer);
    Buf verdict = {0};
    add_verdict(&verdict, tell->order, &decision, retest);
    answer_add(tell->answer, ANSWER_VERDICT,
               order_graph_event_of(tell->graph, decision.reason.first), &verdict);
    answer_add_blank(tell->answer);
    add_party(tell, first, a.node, b.node);
    add_party(tell, second, b.node, a.node);
    if (decision.unless.count > 0) {
        Buf list = {0};
        why_unless_add_list(&list, tell->graph, &decision.unless);
        why_unless_add(tell->answer, buf_text(&list), retest);
        buf_done(&list);
    } else if (decision.guaranteed &&
               (a.node != b.node || !order_graph_is_untimed(tell->graph, a.node))) {
        answer_add_blank(tell->answer);
        bool inferred = task_of(tell, a.node)->inferred || task_of(tell, b.node)->inferred;
        answer_printf(tell->answer, ANSWER_TEXT, TIMELINE_NEVER,
                      "No callback of yours races with it, so it holds as long as the code takes "
                      "the same path.%s",
                      inferred ? " Part of this trace was inferred rather than seen." : "");
    }
    return why_verdict(tell->graph, &decision);
}

WhyVerdict why_compare(Answer *answer, const Timeline *timeline, WhySubject a, WhySubject b,
                       const WhyRetest *retest) {
    Teller tell = teller_new(answer, timeline);
    WhyVerdict verdict = WHY_NOT_GUARANTEED;
    if (why_is_before(tell.order, a, b)) {
        verdict = tell_order(&tell, a, b, false, retest);
    } else if (why_is_before(tell.order, b, a)) {
        tell_order(&tell, b, a, true, NULL);
    } else {
        bool ran = order_graph_node_at(tell.graph, a.event) < tell.graph->run_count;
        const char *neither = timeline_is_complete(timeline)
                                  ? "Neither of the two ran"
                                  : "Neither of the two runs in this trace";
        answer_printf(answer, ANSWER_HEADLINE, a.event, "%s, so there is no order to explain.",
                      ran ? "Those are one and the same moment" : neither);
    }
    add_gap(&tell);
    teller_done(&tell);
    return verdict;
}

bool why_add_rule(Buf *out, const Timeline *timeline, uint32_t first, uint32_t second) {
    Order *order = order_new(timeline);
    OrderMoment a = order_moment(order, first);
    OrderMoment b = order_moment(order, second);
    OrderDecision decision = {0};
    if (order_observed(a, b)) {
        decision = order_decide(order, a, b);
        add_verdict(out, order, &decision, NULL);
    }
    order_free(order);
    return decision.guaranteed;
}
