/* The sentences for each rule. One that tells of timing never has the word "guaranteed" in it, nor
 * the other way round, so that an answer can be searched for either. */
#include "order/rule.h"

#include "order/name.h"

#include <string.h>

/* A margin past which a swap takes a machine that has frozen, not merely a busy one. */
static const int64_t WIDE_MARGIN_US = 50000;

typedef struct {
    Buf *out;
    Phrases words;
    const OrderGraph *graph;
    const OrderDecision *decision;
    const OrderNode *first, *second; /* of the reason */
    const char *a, *b;               /* their names */
} Telling;

static const char *name(Telling *tell, uint32_t node) {
    return order_name(&tell->words, tell->graph, node, node);
}

static const char *delay(Telling *tell, const OrderNode *timer) {
    return phrase_duration(&tell->words,
                           timeline_event(tell->graph->timeline, timer->made_at).delay_us);
}

/* "save (5 ms)". A timer with a namesake may have that in its name already. */
static const char *with_delay(Telling *tell, const char *label, const OrderNode *timer) {
    const char *suffix = phrase_printf(&tell->words, " (%s)", delay(tell, timer));
    return strstr(label, suffix) ? label : phrase_printf(&tell->words, "%s%s", label, suffix);
}

/* "save (a timer of 5 ms)", unless the name has said as much. */
static const char *with_kind(Telling *tell, const char *label, const OrderNode *node) {
    bool named = timeline_task(tell->graph->timeline, node->task)->name != 0;
    if (!order_is_timer(node) && (!named || node->kind == KIND_AWAIT)) {
        return label;
    }
    if (!named || (order_is_timer(node) && with_delay(tell, label, node) == label)) {
        return with_delay(tell, label, node);
    }
    return phrase_printf(&tell->words, "%s (%s)", label, phrase_kind(&tell->words, node->task));
}

static const char *margin(Telling *tell) {
    return phrase_duration(&tell->words, tell->decision->margin_us);
}

static const char *phase(Telling *tell, uint32_t node) {
    if (node < tell->graph->run_count) {
        return trace_phase_word(timeline_run(tell->graph->timeline, node)->phase);
    }
    const OrderNode *info = &tell->graph->nodes[node];
    if (info->kind == KIND_CLOSE) {
        return "close";
    }
    return order_is_timer(info) ? "timers" : info->kind == KIND_IMMEDIATE ? "check" : "poll";
}

static void tell_same_callback(Telling *tell) {
    buf_printf(tell->out, "both happen in one run of %s, in the order of its code.", tell->a);
}

static void tell_run_to_completion(Telling *tell) {
    buf_printf(tell->out,
               "running code is never interrupted, so %s had to finish before %s could start%s.",
               tell->a, with_kind(tell, tell->b, tell->second),
               order_is_timer(tell->second) ? ", however short the delay" : "");
}

static void tell_nested(Telling *tell) {
    if (tell->first->kind == KIND_HOOK) {
        buf_printf(tell->out, "%s is a listener, called there and then, ahead of anything queued.",
                   tell->a);
    } else {
        buf_printf(
            tell->out,
            "microtasks drain whenever the stack is empty, even between the listeners of one "
            "event. So %s ran in the middle of %s.",
            tell->a, tell->b);
    }
}

static void tell_cause(Telling *tell) {
    const OrderNode *second = tell->second;
    uint32_t first = tell->decision->reason.first;
    const char *link = "waits, through a chain of promises, for";
    if (second->subscriber == first) {
        link = second->kind == KIND_AWAIT ? "follows an await that was reached in"
                                          : "was attached to its promise by";
    } else if (second->maker == first) {
        link =
            order_is_reaction(second) ? "was waiting on a promise settled by" : "was scheduled by";
    } else if (second->root == tell->decision->reason.second && tell->first->root == first &&
               tell->graph->nodes[second->maker].root == first) {
        link = "was scheduled by a microtask or tick that followed";
    }
    buf_printf(tell->out, "a cause comes before its effect. Here %s %s %s.", tell->b, link,
               tell->a);
}

static void tell_repeat(Telling *tell) {
    buf_printf(tell->out, "a timer is set again only as it runs, so its repeats keep their order.");
}

static void tell_stream(Telling *tell) {
    buf_printf(tell->out,
               "a socket, a pipe or a port keeps what it carries in order, with its end last. Here "
               "one of them delivered %s, and then %s.",
               tell->a, tell->b);
}

static void tell_drain(Telling *tell) {
    buf_printf(
        tell->out,
        "%s drain before the next macrotask. Here %s ran in the drain after %s, while %s had "
        "to wait for the loop.",
        tell->first->kind == KIND_TICK ? "ticks and microtasks" : "microtasks",
        with_kind(tell, tell->a, tell->first), name(tell, tell->first->root),
        with_kind(tell, tell->b, tell->second));
}

static void tell_ticks_first(Telling *tell) {
    buf_printf(tell->out,
               "the nextTick queue is emptied before the microtask queue. Here %s was in the first "
               "and %s in the second.",
               tell->a, with_kind(tell, tell->b, tell->second));
}

static void tell_microtasks_finish(Telling *tell) {
    bool module_body = tell->second->maker == 0;
    buf_printf(tell->out,
               "once microtasks are running, all of them run before the next tick. Here %s is a "
               "tick, queued %s, so it waited for %s.",
               tell->b,
               module_body ? "by an ES module, whose body itself runs as a microtask"
                           : phrase_printf(&tell->words, "from inside a microtask (%s)",
                                           name(tell, tell->second->maker)),
               tell->a);
}

static void tell_queue(Telling *tell) {
    static const char *const members[KIND_COUNT] = {
        [KIND_TICK] = "ticks", [KIND_IMMEDIATE] = "immediates", [KIND_FRAME] = "frame callbacks"};
    const char *what = members[tell->first->kind] ? members[tell->first->kind] : "microtasks";
    buf_printf(tell->out, "%s run in the order they were queued. ", what);
    uint32_t first = tell->first->maker;
    uint32_t second = tell->second->maker;
    if (first == second) {
        buf_printf(tell->out, "Here %s queued %s before %s.", name(tell, first), tell->a, tell->b);
    } else {
        buf_printf(tell->out, "Here %s was queued by %s, and %s only later, by %s.", tell->a,
                   order_name(&tell->words, tell->graph, first, second), tell->b,
                   order_name(&tell->words, tell->graph, second, first));
    }
}

static void tell_same_delay(Telling *tell) {
    buf_printf(tell->out,
               "timers with the same delay fire in the order they were set. Both %s and %s wait "
               "%s, and %s was set first.",
               tell->a, tell->b, delay(tell, tell->first), tell->a);
    const Timeline *timeline = tell->graph->timeline;
    int64_t first_us = timeline_event(timeline, tell->first->made_at).asked_us;
    int64_t second_us = timeline_event(timeline, tell->second->made_at).asked_us;
    if (first_us != second_us && tell->graph->host != HOST_BROWSER) {
        buf_puts(tell->out, " (Node counts whole milliseconds, and never fewer than 1.)");
    }
}

static void tell_shorter_delay(Telling *tell) {
    buf_printf(tell->out,
               "a shorter timer that is set first is always due first. Here %s waits %s, and %s, "
               "set after it, waits %s.",
               tell->a, delay(tell, tell->first), tell->b, delay(tell, tell->second));
}

static void tell_delays_add_up(Telling *tell) {
    buf_printf(
        tell->out,
        "a timer never fires early. The timers that lead up to %s were all set after %s, and "
        "their delays add up to more than its %s.",
        tell->b, tell->a, delay(tell, tell->first));
}

static void tell_phases(Telling *tell) {
    const OrderReason *reason = &tell->decision->reason;
    if (tell->first->kind == KIND_FRAME) {
        buf_printf(tell->out,
                   "the callbacks of one frame run as a batch. %s goes back to one of them, so it "
                   "had to wait for %s too.",
                   tell->b, tell->a);
        return;
    }
    if (tell->first->kind == KIND_CLOSE && tell->second->kind == KIND_CLOSE) {
        buf_printf(
            tell->out,
            "a close phase calls back only for what was closed before it began. The one that "
            "ran %s had begun by the time that the handle of %s was closed.",
            tell->a, tell->b);
        return;
    }
    uint32_t origin = tell->graph->nodes[tell->first->maker].root;
    buf_printf(tell->out,
               "the loop's phases come in a fixed order. From %s, where %s was scheduled, the loop "
               "reaches its %s phase before any %s phase that %s could run in.",
               origin == 0 ? "the main script"
                           : phrase_printf(&tell->words, "the %s phase", phase(tell, origin)),
               tell->a, phase(tell, reason->first), phase(tell, reason->second), tell->b);
}

static void tell_newest_first(Telling *tell) {
    buf_printf(tell->out,
               "close callbacks run newest first. Both %s and %s were waiting when the close phase "
               "began, and the handle of %s was closed later.",
               tell->a, tell->b, tell->a);
}

static void tell_last(Telling *tell) {
    const TimelineTask *hook = timeline_task(tell->graph->timeline, tell->second->task);
    bool ending = tell->second->root == tell->decision->reason.second;
    buf_printf(tell->out, "%s listens for %s, which comes only %s.", tell->b,
               phrase_string(&tell->words, hook->api),
               ending ? "when the loop has nothing left to do"
                      : "after the code that it reports on");
}

static void tell_join(Telling *tell) {
    buf_printf(tell->out,
               "Promise.all waits for every input. Here %s waits on it, and one of its inputs "
               "cannot settle before %s.",
               tell->b, tell->a);
}

static void tell_indirect(Telling *tell) {
    buf_printf(tell->out, "%s waits for something that cannot itself happen before %s.", tell->b,
               tell->a);
}

static void tell_deadlines(Telling *tell) {
    const char *a = with_delay(tell, tell->a, tell->first);
    const char *b = with_delay(tell, tell->b, tell->second);
    if (tell->decision->margin_us == 0) {
        buf_printf(tell->out,
                   "%s and %s fell due in the same millisecond. Each delay counts from "
                   "its own start, so the least drift can swap them.",
                   a, b);
        return;
    }
    buf_printf(tell->out, "%s fell due %s before %s, but ", a, margin(tell), b);
    if (tell->second->made_at < tell->first->made_at) {
        buf_printf(tell->out,
                   "%s was set first, and each delay counts from its own start. Had %s been set %s "
                   "later, they could have swapped.",
                   tell->b, tell->a, margin(tell));
    } else {
        buf_printf(tell->out, "only because %s was set late enough: its own delay is the shorter.",
                   tell->b);
    }
}

static void tell_timer_lists(Telling *tell) {
    buf_puts(tell->out, "Node keeps one list of timers for each delay, and a late loop runs all "
                        "that are due in one list before it looks at the next. ");
    if (tell->first->delay_ms < tell->second->delay_ms && tell->decision->margin_us > 0) {
        buf_printf(tell->out,
                   "So although %s is due first, a stall can let %s ride ahead of it behind an "
                   "older %s timer.",
                   with_delay(tell, tell->a, tell->first), tell->b, delay(tell, tell->second));
    } else {
        buf_printf(tell->out,
                   "So %s went with the other %s timers, though it was due no sooner than %s.",
                   tell->a, delay(tell, tell->first), tell->b);
    }
}

static void tell_refresh(Telling *tell) {
    buf_printf(tell->out,
               "refresh() starts the delay of %s over, so when it fires depends on whether each "
               "refresh comes in time.",
               tell->first->flags & NODE_MOVABLE ? tell->a : tell->b);
}

static void tell_old_node(Telling *tell) {
    buf_printf(tell->out,
               "from Node 22 on this order is safe, since the check phase, where %s runs, comes "
               "before the next timers phase. In older Nodes, a tick or a microtask that sets a "
               "timer after a stall makes the timers phase run on, and %s can then come first.",
               tell->a, tell->b);
}

static void tell_beat(Telling *tell) {
    buf_printf(tell->out,
               "a browser's interval keeps its beat when it is late, so after a stall %s can fall "
               "due before %s.",
               tell->b, tell->a);
}

static void tell_timer_due(Telling *tell) {
    buf_printf(tell->out,
               "a timer runs only if it is due when the loop reaches the timers phase. This time "
               "%s was due, so it ran ahead of %s in the %s phase. Had the loop got there "
               "sooner, %s would have come first.",
               with_delay(tell, tell->a, tell->first), tell->b,
               phase(tell, tell->decision->reason.second), tell->b);
}

static void tell_timer_not_due(Telling *tell) {
    buf_printf(tell->out,
               "a timer runs only if it is due when the loop reaches the timers phase. This time "
               "%s was not yet due, so the loop went on to %s in the %s phase. Had the loop "
               "got there %s, %s would have come first.",
               with_delay(tell, tell->b, tell->second), tell->a,
               phase(tell, tell->decision->reason.first),
               tell->decision->margin_us > 0 ? phrase_printf(&tell->words, "%s later", margin(tell))
                                             : "later",
               tell->b);
}

static void tell_io(Telling *tell) {
    buf_puts(tell->out, "I/O takes as long as it takes. ");
    if (order_is_io(tell->first) && order_is_io(tell->second)) {
        buf_printf(
            tell->out,
            "Results are delivered as they arrive, not in the order they were asked for, and "
            "this time the one for %s arrived before the one for %s.",
            tell->a, tell->b);
    } else if (order_is_io(tell->first)) {
        buf_printf(tell->out,
                   "This time the result for %s arrived before %s had its turn; a slower one "
                   "would come after.",
                   tell->a, with_kind(tell, tell->b, tell->second));
    } else {
        buf_printf(tell->out,
                   "This time the result for %s had not been delivered when %s had its turn; "
                   "a quicker one could come first.",
                   tell->b, with_kind(tell, tell->a, tell->first));
    }
}

static void tell_reply(Telling *tell) {
    buf_printf(tell->out,
               "%s runs when something arrives from the other end, and I/O takes as long as it "
               "takes. It could come before %s, unless it is a reply to what that did: a trace "
               "does not link the two.",
               tell->b, with_kind(tell, tell->a, tell->first));
}

static void tell_task_sources(Telling *tell) {
    buf_printf(tell->out,
               "a browser keeps order only among tasks from one source, and renders when it sees "
               "fit. Nothing makes it take %s before %s.",
               with_kind(tell, tell->a, tell->first), with_kind(tell, tell->b, tell->second));
}

static void tell_promise(Telling *tell) {
    const OrderDoubt *doubt = &tell->decision->doubt;
    const char *job = order_name(&tell->words, tell->graph, doubt->job, doubt->other);
    uint32_t root = tell->graph->nodes[doubt->job].root;
    const char *maker = order_name(&tell->words, tell->graph, root, doubt->other);
    bool like_maker = strcmp(name(tell, root), name(tell, doubt->other)) == 0;
    const char *other =
        order_name(&tell->words, tell->graph, doubt->other, like_maker ? root : doubt->job);
    if (doubt->kind == DOUBT_THROW) {
        buf_printf(tell->out,
                   "after a throw that a listener absorbs, Node may start another callback, if one "
                   "is ready, before it gets to %s.",
                   job);
    } else if (doubt->kind == DOUBT_IMPORT) {
        buf_printf(tell->out,
                   "%s waited for an import(), and loading a module may take any number of turns "
                   "of the loop.",
                   tell->a);
    } else if (doubt->kind == DOUBT_SUBSCRIBER) {
        buf_printf(tell->out,
                   "%s needs two things: its promise settled, which came with %s, and its then() "
                   "or await reached, in %s. Those two can come in either order.",
                   job, maker, other);
    } else if (doubt->kind == DOUBT_RIVAL) {
        buf_printf(tell->out,
                   "%s runs when its promise settles, which this time came with %s. But %s "
                   "can settle the same promise, and nothing keeps it from coming sooner.",
                   job, maker, other);
    } else {
        buf_printf(tell->out,
                   "%s ran straight after %s, but its promise may also depend on %s, as in "
                   "Promise.all, and that could come later.",
                   job, maker, other);
    }
}

static void tell_channel(Telling *tell) {
    if (tell->first->kind == KIND_MESSAGE) {
        buf_printf(tell->out,
                   "messages to one port arrive in the order they were posted, but the trace does "
                   "not show that %s and %s go to one port, posted in that order every time.",
                   tell->a, tell->b);
    } else {
        buf_printf(
            tell->out,
            "%s and %s were delivered by one server or socket, which takes connections or packets "
            "as they come. A trace does not show what decided their order at the other end.",
            tell->a, tell->b);
    }
}

static void tell_arrival(Telling *tell) {
    buf_printf(tell->out,
               "a socket, a pipe or a stream passes on whatever has reached it by then. Part of "
               "what %s passed on might have arrived later, and the trace cannot rule out that %s "
               "would then have come first.",
               tell->a, tell->b);
}

static void tell_late_write(Telling *tell) {
    buf_printf(tell->out,
               "%s printed that line with fs.write(), which leaves it to the thread pool. A trace "
               "shows when that was asked for, not when it was written.",
               tell->a);
}

static void tell_closing(Telling *tell) {
    buf_printf(tell->out,
               "close callbacks run newest first, but only among handles that were closed in one "
               "turn of the loop. This time those of %s and %s were closed in %s, and nothing in "
               "the trace makes them close so every time.",
               tell->a, tell->b,
               tell->first->made_at > tell->second->made_at ? "one turn" : "different turns");
}

static void tell_unproved(Telling *tell) {
    buf_printf(tell->out, "no rule was found that holds %s ahead of %s, so do not rely on it.",
               tell->a, tell->b);
}

static void tell_too_tangled(Telling *tell) {
    buf_printf(
        tell->out,
        "too much lies between %s and %s to search it all for a proof. A shorter run may give one.",
        tell->a, tell->b);
}

static bool goes_without_saying(const OrderGraph *graph, uint32_t cause, uint32_t effect) {
    return cause == effect || order_name_woken(graph, cause) == effect;
}

/* Links what was asked about to the causes that the rule spoke of. */
static void tell_consequences(Telling *tell) {
    const OrderDecision *decision = tell->decision;
    bool first_moved =
        !goes_without_saying(tell->graph, decision->reason.first, decision->first.node);
    bool second_moved =
        !goes_without_saying(tell->graph, decision->reason.second, decision->second.node);
    const char *first =
        order_name(&tell->words, tell->graph, decision->first.node, decision->second.node);
    const char *second =
        order_name(&tell->words, tell->graph, decision->second.node, decision->first.node);
    if (decision->reason.rule == RULE_PROMISE) {
        return;
    }
    if (first_moved && second_moved) {
        buf_printf(tell->out, " In turn, %s led to %s, and %s to %s.", tell->a, first, tell->b,
                   second);
    } else if (first_moved) {
        buf_printf(tell->out, " In turn, %s led to %s.", tell->a, first);
    } else if (second_moved) {
        buf_printf(
            tell->out, " In turn, %s led to %s.", tell->b,
            order_name(&tell->words, tell->graph, decision->second.node, decision->reason.second));
    }
}

void order_add_reason(Buf *out, const Order *order, const OrderDecision *decision) {
#define X(id, name, word) tell_##name,
    static void (*const tellers[])(Telling *) = {ORDER_RULES(X)};
#undef X
    const OrderGraph *graph = order_graph(order);
    OrderReason reason = decision->reason;
    Telling tell = {.out = out,
                    .words = {.timeline = graph->timeline},
                    .graph = graph,
                    .decision = decision,
                    .first = &graph->nodes[reason.first],
                    .second = &graph->nodes[reason.second]};
    tell.a = order_name(&tell.words, graph, reason.first, reason.second);
    tell.b = order_name(&tell.words, graph, reason.second, reason.first);
    tellers[reason.rule](&tell);
    tell_consequences(&tell);
    if (decision->margin_us >= WIDE_MARGIN_US && reason.rule != RULE_TIMER_DUE) {
        buf_printf(out, " With %s to spare, a swap is unlikely, but no rule forbids it.",
                   margin(&tell));
    }
    phrase_done(&tell.words);
}

void order_add_condition(Buf *out, const OrderGraph *graph, const OrderCondition *condition) {
    Phrases words = {.timeline = graph->timeline};
    const char *first = order_name(&words, graph, condition->first, condition->second);
    if (condition->kind == UNLESS_RACE) {
        buf_printf(out, "the race between %s and %s%s", first,
                   order_name(&words, graph, condition->second, condition->first),
                   condition->second >= graph->run_count ? ", which never ran" : "");
    } else if (condition->kind == UNLESS_EFFECT) {
        TraceString api = timeline_task(graph->timeline, graph->nodes[condition->first].task)->api;
        buf_printf(out, "how soon %s%s takes effect", api ? phrase_string(&words, api) : first,
                   condition->site.line ? phrase_at(&words, condition->site) : "");
    } else if (condition->kind == UNLESS_INPUT) {
        buf_printf(out, "what has arrived by the time that %s runs", first);
    } else {
        buf_printf(out, "the %s%s",
                   condition->kind == UNLESS_RANDOM ? "random number that is drawn"
                                                    : "time that is read",
                   condition->site.line ? phrase_at(&words, condition->site)
                                        : phrase_printf(&words, " in %s", first));
    }
    phrase_done(&words);
}
