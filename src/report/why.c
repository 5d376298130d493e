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
                               : phrase_say(&tell->words, _("{name} (shown as {label})"),
                                            {"name", name}, {"label", label});
}

static const char *time_of(Teller *tell, uint32_t event) {
    return phrase_duration(&tell->words, timeline_event(tell->timeline, event).time_us);
}

/* What became of a callback that did not run, as a clause. */
static const char *fate(Teller *tell, const char *name, uint32_t index) {
    const OrderNode *node = &tell->graph->nodes[index];
    if (node->flags & NODE_CANCELLED) {
        return phrase_say(
            &tell->words, _("{name} never ran: it was cleared at {time}, during {callback}"),
            {"name", name}, {"time", time_of(tell, node->left_at)},
            {"callback", name_of(tell, order_graph_node_at(tell->graph, node->left_at))});
    }
    const char *text = _("{name} never ran: it was unref'd, so the loop did not wait for it");
    if (timeline_finish(tell->timeline) == NULL) {
        text = _("{name} has not run yet");
    } else if (timeline_is_cut(tell->timeline)) {
        text = _("{name} had not run when the trace was cut off");
    } else if (node->flags & NODE_REF || !timeline_is_complete(tell->timeline)) {
        text = _("{name} never ran: it was still waiting when the run ended");
    }
    return phrase_say(&tell->words, text, {"name", name});
}

/* By the kind of subject. */
static const struct {
    const char *first, *in_phase, *after, *inside; /* when it ran */
    const char *doer, *origin;
} SENTENCES[] = {
    [SUBJECT_CALLBACK] =
        {
            .first = N_("{name} ran first of all, before the loop began."),
            .in_phase = N_("{name} ran at {time}, in the {phase} phase of turn {turn}."),
            .after = N_("{name} ran at {time}, in the drain after {callback}."),
            .inside = N_("{name} ran at {time}, in the drain inside {callback}."),
            .origin = N_("{name} is {origin}."),
        },
    [SUBJECT_LINE] =
        {
            .first = N_(
                "{subject} was printed by {name}, which ran first of all, before the loop began."),
            .in_phase = N_("{subject} was printed by {name}, which ran at {time}, in the {phase} "
                           "phase of turn {turn}."),
            .after = N_("{subject} was printed by {name}, which ran at {time}, in the drain after "
                        "{callback}."),
            .inside = N_("{subject} was printed by {name}, which ran at {time}, in the drain "
                         "inside {callback}."),
            .doer = N_("{subject} was printed by {name}."),
            .origin = N_("{subject} was printed by {name}, which is {origin}."),
        },
    [SUBJECT_CALL] =
        {
            .first = N_("{subject} was called during {name}, which ran first of all, before the "
                        "loop began."),
            .in_phase = N_("{subject} was called during {name}, which ran at {time}, in the "
                           "{phase} phase of turn {turn}."),
            .after = N_("{subject} was called during {name}, which ran at {time}, in the drain "
                        "after {callback}."),
            .inside = N_("{subject} was called during {name}, which ran at {time}, in the drain "
                         "inside {callback}."),
            .doer = N_("{subject} was called during {name}."),
            .origin = N_("{subject} was called during {name}, which is {origin}."),
        },
};

static void add_when(Teller *tell, WhySubject subject, uint32_t node) {
    const char *name = name_of(tell, node);
    if (node >= tell->graph->run_count) {
        answer_say(tell->answer, ANSWER_HEADLINE, subject.event, _("{sentence}."),
                   {"sentence", fate(tell, name, node)});
        return;
    }
    WhySubjectKind kind = why_subject_kind(tell->timeline, subject);
    const TimelineRun *run = timeline_run(tell->timeline, node);
    uint32_t root = tell->graph->nodes[node].root;
    const char *text = node == 0                      ? SENTENCES[kind].first
                       : root == node                 ? SENTENCES[kind].in_phase
                       : run->outer == TIMELINE_NEVER ? SENTENCES[kind].after
                                                      : SENTENCES[kind].inside;
    answer_say(tell->answer, ANSWER_HEADLINE, subject.event, _(text), {"name", name},
               {"subject", why_subject_name(&tell->words, tell->graph, subject, node)},
               {"time", time_of(tell, run->started_at)}, {"phase", trace_phase_word(run->phase)},
               {"turn", NUMBER(run->turn)}, {"callback", name_of(tell, root)});
}

static const char *timer_readiness(Teller *tell, const OrderNode *timer, const char *time) {
    TraceEvent wait = timeline_event(tell->timeline, timer->made_at);
    const char *text = _("It was ready at {time}, when its {delay} had passed");
    if (wait.asked_us != wait.delay_us) {
        text = tell->graph->host == HOST_BROWSER
                   ? _("It was ready at {time}, when its {delay} had passed (a browser takes "
                       "{asked} to mean {delay})")
                   : _("It was ready at {time}, when its {delay} had passed (Node takes {asked} to "
                       "mean {delay})");
    }
    return phrase_say(&tell->words, text, {"time", time}, {"delay", DURATION(wait.delay_us)},
                      {"asked", DURATION(wait.asked_us)});
}

/* When and how it became ready, as a clause. */
static const char *readiness(Teller *tell, uint32_t index, const char *time) {
    const OrderNode *node = &tell->graph->nodes[index];
    if (order_is_timer(node)) {
        return timer_readiness(tell, node, time);
    }
    const char *text = _("It was ready at {time}, when the host queued it");
    if (order_is_io(node)) {
        text = _("It was ready at {time}, when the loop picked up its result");
    } else if (order_is_reaction(node) && node->subscriber == node->maker) {
        text = _("It was ready at {time}, at once, since its promise had already settled");
    } else if (order_is_reaction(node)) {
        uint32_t settler = node->maker;
        while ((task_of(tell, settler)->internal || order_name_is_hidden(tell->graph, settler)) &&
               tell->graph->nodes[settler].root != settler) {
            settler = tell->graph->nodes[settler].maker;
        }
        bool passed_on = settler != node->maker && !task_of(tell, node->maker)->internal;
        return phrase_say(
            &tell->words,
            passed_on ? _("It was ready at {time}, when its promise was settled by a hidden "
                          "promise job, with a result from {callback}")
                      : _("It was ready at {time}, when its promise was settled by {callback}"),
            {"time", time}, {"callback", order_name(&tell->words, tell->graph, settler, index)});
    } else if (timeline_event(tell->timeline, node->made_at).type == TRACE_ENQUEUE) {
        text = _("It was ready at {time}, as soon as it was scheduled");
    }
    return phrase_say(&tell->words, text, {"time", time});
}

static const char *cause_detail(Teller *tell, uint32_t node) {
    const TimelineTask *task = task_of(tell, node);
    const char *how = task->api != 0 ? phrase_string(&tell->words, task->api)
                                     : phrase_kind(&tell->words, tell->graph->nodes[node].task);
    return node == 0 ? "" : phrase_placed(&tell->words, how, why_node_site(tell->graph, node));
}

static const char *ahead_detail(Teller *tell, uint32_t node) {
    const TimelineRun *run = timeline_run(tell->timeline, node);
    if (run->ended_at == TIMELINE_NEVER) {
        bool known = timeline_finish(tell->timeline) && !timeline_is_cut(tell->timeline);
        return known ? _("which never finished") : _("which is still running where the trace ends");
    }
    int64_t end_us = timeline_event(tell->timeline, run->ended_at).time_us;
    int64_t took_us = end_us - timeline_event(tell->timeline, run->started_at).time_us;
    const char *kind = node == 0 ? ""
                                 : phrase_placed(&tell->words, phrase_kind(&tell->words, run->task),
                                                 task_of(tell, node)->site);
    if (took_us == 0) {
        return kind;
    }
    return phrase_say(&tell->words,
                      node == 0 ? _("which took {time}") : _("{kind}, which took {time}"),
                      {"kind", kind}, {"time", DURATION(took_us)});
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
            answer_say(tell->answer, ANSWER_ITEM, TIMELINE_NEVER,
                       P_("({count} more)", "({count} more)", list->left_out),
                       {"count", NUMBER(list->left_out)});
        }
        const char *name = name_of(tell, node);
        const char *more = detail(tell, node);
        if (times > 1) {
            more = phrase_say(&tell->words,
                              P_("{name} ({count} in a row)", "{name} ({count} in a row)", times),
                              {"name", more}, {"count", NUMBER(times)});
        }
        size_t cols = text_width(name, strlen(name));
        size_t pad = *more == '\0' ? 0 : 2 + (cols < column ? column - cols : 0);
        const char *row = phrase_printf(&tell->words, "%s%*s%s", name, (int)pad, "", more);
        answer_say(tell->answer, ANSWER_ITEM, order_graph_event_of(tell->graph, node),
                   task_of(tell, node)->inferred ? _("{name} (inferred)") : "{name}",
                   {"name", row});
    }
    if (list->folded > 0) {
        answer_say(tell->answer, ANSWER_ITEM, TIMELINE_NEVER,
                   P_("({count} callback of Node's or node_modules' not shown)",
                      "({count} callbacks of Node's or node_modules' not shown)", list->folded),
                   {"count", NUMBER(list->folded)});
    }
}

static void add_wait(Teller *tell, uint32_t index, const WhyHistory *history) {
    if (history->ready_at == TIMELINE_NEVER) {
        return;
    }
    bool alone = history->ahead.count == 0 && history->ahead.folded == 0;
    int64_t waited_us = 0;
    if (index < tell->graph->run_count) {
        waited_us = timeline_event(tell->timeline, tell->graph->nodes[index].left_at).time_us -
                    history->ready_us;
    }
    const char *text = alone           ? _("{ready}, and nothing was ahead of it.")
                       : waited_us > 0 ? _("{ready}. It waited {time} behind:")
                                       : _("{ready}. It waited behind:");
    answer_add_blank(tell->answer);
    answer_say(tell->answer, ANSWER_TEXT, history->ready_at, text,
               {"ready", readiness(tell, index, DURATION(history->ready_us))},
               {"time", DURATION(waited_us)});
    add_list(tell, &history->ahead, ahead_detail);
}

static void add_origin(Teller *tell, WhySubjectKind kind, const char *subject, const char *name,
                       uint32_t node) {
    uint32_t made_at = task_of(tell, node)->created_at;
    answer_say(tell->answer, ANSWER_TEXT, made_at, _(SENTENCES[kind].origin), {"subject", subject},
               {"name", name}, {"origin", why_node_origin(&tell->words, tell->graph, node)});
    answer_add_source(tell->answer, tell->timeline, why_node_site(tell->graph, node), made_at);
}

/* A program that is still running goes without saying. */
static void add_gap(Teller *tell) {
    bool is_cut_short = timeline_finish(tell->timeline) && !timeline_is_complete(tell->timeline);
    if (!is_cut_short && !timeline_dropped(tell->timeline)) {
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
    add_when(&tell, subject, node);
    if (why_subject_kind(timeline, subject) != SUBJECT_CALLBACK) {
        answer_add_source(answer, timeline, why_subject_site(timeline, subject), subject.event);
    }
    if (node != 0) {
        WhyHistory history = why_history(tell.graph, node, all);
        answer_add_blank(answer);
        add_origin(&tell, SUBJECT_CALLBACK, "", with_label(&tell, name_of(&tell, node), node),
                   node);
        add_wait(&tell, node, &history);
        answer_add_blank(answer);
        answer_say(answer, ANSWER_HEADING, TIMELINE_NEVER, _("Chain of causes:"));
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
    const char *verdict = decision->guaranteed ? why_unless_verdict(&decision->unless, retest)
                          : decision->reason.rule >= RULE_PROMISE
                              ? _("Timing, as far as the trace shows: {reason}")
                              : _("Timing: {reason}");
    Buf reason = {0};
    order_add_reason(&reason, order, decision);
    lang_add(out, verdict, {"reason", reason.data});
    buf_done(&reason);
}

/* One of the two, with the line that scheduled it. */
static void add_party(Teller *tell, WhySubject subject, uint32_t node, uint32_t beside) {
    Phrases *words = &tell->words;
    const char *name = with_label(tell, order_name(words, tell->graph, node, beside), node);
    WhySubjectKind kind = why_subject_kind(tell->timeline, subject);
    const char *what = why_subject_name(words, tell->graph, subject, beside);
    if (kind != SUBJECT_CALLBACK && (node == 0 || node == beside)) {
        answer_say(tell->answer, ANSWER_TEXT, subject.event, _(SENTENCES[kind].doer),
                   {"subject", what}, {"name", name});
        answer_add_source(tell->answer, tell->timeline, why_subject_site(tell->timeline, subject),
                          subject.event);
    } else if (node != 0) {
        add_origin(tell, kind, what, name, node);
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
        answer_say(tell->answer, ANSWER_HEADLINE, first.event,
                   ran ? _("{first} ran, and {clause}.") : _("{first} was printed, and {clause}."),
                   {"first", a_name}, {"clause", fate(tell, b_name, b)});
        return;
    }
    const char *text = ran ? _("{first} ran before {second}.") : _("{first} came before {second}.");
    if (reversed) {
        text = ran ? _("It was the other way round: {first} ran before {second}.")
                   : _("It was the other way round: {first} came before {second}.");
    }
    answer_say(tell->answer, ANSWER_HEADLINE, first.event, text, {"first", a_name},
               {"second", b_name});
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
    } else if (decision.guaranteed && !timeline_dropped(tell->timeline) &&
               (a.node != b.node || !order_graph_is_untimed(tell->graph, a.node))) {
        answer_add_blank(tell->answer);
        Buf text = {0};
        prose_add(&text, _("No callback of yours races with it, so it holds as long as the code "
                           "takes the same path."));
        if (task_of(tell, a.node)->inferred || task_of(tell, b.node)->inferred) {
            prose_add(&text, _("Part of this trace was inferred rather than seen."));
        }
        answer_add(tell->answer, ANSWER_TEXT, TIMELINE_NEVER, &text);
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
        const char *neither =
            timeline_is_complete(timeline)
                ? _("Neither of the two ran, so there is no order to explain.")
                : _("Neither of the two runs in this trace, so there is no order to explain.");
        answer_say(answer, ANSWER_HEADLINE, a.event,
                   ran ? _("Those are one and the same moment, so there is no order to explain.")
                       : neither);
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
