/* The sentences for each rule. One that tells of timing never has the word "guaranteed" in it, nor
 * the other way round, so that an answer can be searched for either. */
#include "order/rule.h"

#include "lang/prose.h"
#include "order/name.h"

#include <string.h>

/* A margin past which a swap takes a machine that has frozen, not merely a busy one. */
static const int64_t WIDE_MARGIN_US = 50000;

typedef struct {
    Buf text;
    Phrases words;
    const OrderGraph *graph;
    const OrderDecision *decision;
    const OrderNode *first, *second; /* of the reason */
    const char *a, *b;               /* their names */
} Telling;

/* Adds a sentence, in which {first} and {second} are the names of the two. */
#define say(tell, message, ...)                             \
    prose_add(&(tell)->text, message, {"first", (tell)->a}, \
              {"second", (tell)->b} __VA_OPT__(, ) __VA_ARGS__)

static const char *name(Telling *tell, uint32_t node) {
    return order_name(&tell->words, tell->graph, node, node);
}

static const char *delay(Telling *tell, const OrderNode *timer) {
    return phrase_duration(&tell->words,
                           timeline_event(tell->graph->timeline, timer->made_at).delay_us);
}

/* "save (5 ms)". A timer with a namesake may have that in its name already. */
static const char *with_delay(Telling *tell, const char *label, const OrderNode *timer) {
    const char *time = delay(tell, timer);
    return strstr(label, phrase_aside(&tell->words, "", time))
               ? label
               : phrase_aside(&tell->words, label, time);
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
    return phrase_aside(&tell->words, label, phrase_kind(&tell->words, node->task));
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
    say(tell, _("both happen in one run of {first}, in the order of its code."));
}

static void tell_run_to_completion(Telling *tell) {
    say(tell,
        order_is_timer(tell->second)
            ? _("running code is never interrupted, so {first} had to finish before {next} could "
                "start, however short the delay.")
            : _("running code is never interrupted, so {first} had to finish before {next} could "
                "start."),
        {"next", with_kind(tell, tell->b, tell->second)});
}

static void tell_nested(Telling *tell) {
    say(tell, tell->first->kind == KIND_HOOK
                  ? _("{first} is a listener, called there and then, ahead of anything queued.")
                  : _("microtasks drain whenever the stack is empty, even between the listeners of "
                      "one event. So {first} ran in the middle of {second}."));
}

static void tell_cause(Telling *tell) {
    const OrderNode *second = tell->second;
    uint32_t first = tell->decision->reason.first;
    say(tell, _("a cause comes before its effect."));
    if (second->subscriber == first) {
        say(tell, second->kind == KIND_AWAIT
                      ? _("Here {second} follows an await that was reached in {first}.")
                      : _("Here {second} was attached to its promise by {first}."));
    } else if (second->maker == first) {
        say(tell, order_is_reaction(second)
                      ? _("Here {second} was waiting on a promise settled by {first}.")
                      : _("Here {second} was scheduled by {first}."));
    } else if (second->root == tell->decision->reason.second && tell->first->root == first &&
               tell->graph->nodes[second->maker].root == first) {
        say(tell, _("Here {second} was scheduled by a microtask or tick that followed {first}."));
    } else {
        say(tell, _("Here {second} waits, through a chain of promises, for {first}."));
    }
}

static void tell_repeat(Telling *tell) {
    say(tell, _("a timer is set again only as it runs, so its repeats keep their order."));
}

static void tell_stream(Telling *tell) {
    say(tell, _("a socket, a pipe or a port keeps what it carries in order, with its end last. "
                "Here one of them delivered {first}, and then {second}."));
}

static void tell_drain(Telling *tell) {
    say(tell, tell->first->kind == KIND_TICK
                  ? _("ticks and microtasks drain before the next macrotask.")
                  : _("microtasks drain before the next macrotask."));
    say(tell,
        _("Here {job} ran in the drain after {callback}, while {next} had to wait for the loop."),
        {"job", with_kind(tell, tell->a, tell->first)}, {"callback", name(tell, tell->first->root)},
        {"next", with_kind(tell, tell->b, tell->second)});
}

static void tell_ticks_first(Telling *tell) {
    say(tell,
        _("the nextTick queue is emptied before the microtask queue. Here {first} was in the first "
          "and {next} in the second."),
        {"next", with_kind(tell, tell->b, tell->second)});
}

static void tell_microtasks_finish(Telling *tell) {
    uint32_t maker = tell->second->maker;
    say(tell, _("once microtasks are running, all of them run before the next tick."));
    say(tell,
        maker == 0 ? _("Here {second} is a tick, queued by an ES module, whose body itself runs as "
                       "a microtask, so it waited for {first}.")
                   : _("Here {second} is a tick, queued from inside a microtask ({microtask}), so "
                       "it waited for {first}."),
        {"microtask", name(tell, maker)});
}

static void tell_queue(Telling *tell) {
    static const char *const rules[KIND_COUNT] = {
        [KIND_TICK] = N_("ticks run in the order they were queued."),
        [KIND_IMMEDIATE] = N_("immediates run in the order they were queued."),
        [KIND_FRAME] = N_("frame callbacks run in the order they were queued."),
    };
    const char *rule = rules[tell->first->kind];
    say(tell, rule ? _(rule) : _("microtasks run in the order they were queued."));
    uint32_t first = tell->first->maker;
    uint32_t second = tell->second->maker;
    say(tell,
        first == second
            ? _("Here {callback} queued {first} before {second}.")
            : _("Here {first} was queued by {callback}, and {second} only later, by {other}."),
        {"callback", order_name(&tell->words, tell->graph, first, second)},
        {"other", order_name(&tell->words, tell->graph, second, first)});
}

static void tell_same_delay(Telling *tell) {
    say(tell,
        _("timers with the same delay fire in the order they were set. Both {first} and {second} "
          "wait {delay}, and {first} was set first."),
        {"delay", delay(tell, tell->first)});
    const Timeline *timeline = tell->graph->timeline;
    int64_t first_us = timeline_event(timeline, tell->first->made_at).asked_us;
    int64_t second_us = timeline_event(timeline, tell->second->made_at).asked_us;
    if (first_us != second_us && tell->graph->host != HOST_BROWSER) {
        say(tell, _("(Node counts whole milliseconds, and never fewer than 1.)"));
    }
}

static void tell_shorter_delay(Telling *tell) {
    say(tell,
        _("a shorter timer that is set first is always due first. Here {first} waits {shorter}, "
          "and {second}, set after it, waits {longer}."),
        {"shorter", delay(tell, tell->first)}, {"longer", delay(tell, tell->second)});
}

static void tell_delays_add_up(Telling *tell) {
    say(tell,
        _("a timer never fires early. The timers that lead up to {second} were all set after "
          "{first}, and their delays add up to more than its {delay}."),
        {"delay", delay(tell, tell->first)});
}

static void tell_phases(Telling *tell) {
    const OrderReason *reason = &tell->decision->reason;
    if (tell->first->kind == KIND_FRAME) {
        say(tell, _("the callbacks of one frame run as a batch. {second} goes back to one of them, "
                    "so it had to wait for {first} too."));
        return;
    }
    if (tell->first->kind == KIND_CLOSE && tell->second->kind == KIND_CLOSE) {
        say(tell,
            _("a close phase calls back only for what was closed before it began. The one that ran "
              "{first} had begun by the time that the handle of {second} was closed."));
        return;
    }
    uint32_t origin = tell->graph->nodes[tell->first->maker].root;
    say(tell, _("the loop's phases come in a fixed order."));
    say(tell,
        origin == 0 ? _("From the main script, where {first} was scheduled, the loop reaches its "
                        "{phase} phase before any {later} phase that {second} could run in.")
                    : _("From the {origin} phase, where {first} was scheduled, the loop reaches "
                        "its {phase} phase before any {later} phase that {second} could run in."),
        {"origin", phase(tell, origin)}, {"phase", phase(tell, reason->first)},
        {"later", phase(tell, reason->second)});
}

static void tell_newest_first(Telling *tell) {
    say(tell, _("close callbacks run newest first. Both {first} and {second} were waiting when the "
                "close phase began, and the handle of {first} was closed later."));
}

static void tell_last(Telling *tell) {
    const TimelineTask *hook = timeline_task(tell->graph->timeline, tell->second->task);
    say(tell,
        tell->second->root == tell->decision->reason.second
            ? _("{second} listens for {event}, which comes only when the loop has nothing left to "
                "do.")
            : _("{second} listens for {event}, which comes only after the code that it reports "
                "on."),
        {"event", phrase_string(&tell->words, hook->api)});
}

static void tell_join(Telling *tell) {
    say(tell, _("Promise.all waits for every input. Here {second} waits on it, and one of its "
                "inputs cannot settle before {first}."));
}

static void tell_indirect(Telling *tell) {
    say(tell, _("{second} waits for something that cannot itself happen before {first}."));
}

static void tell_deadlines(Telling *tell) {
    const char *text = _("{timer} fell due {margin} before {other}, but only because {second} was "
                         "set late enough: its own delay is the shorter.");
    if (tell->decision->margin_us == 0) {
        text = _("{timer} and {other} fell due in the same millisecond. Each delay counts from its "
                 "own start, so the least drift can swap them.");
    } else if (tell->second->made_at < tell->first->made_at) {
        text = _("{timer} fell due {margin} before {other}, but {second} was set first, and each "
                 "delay counts from its own start. Had {first} been set {margin} later, they could "
                 "have swapped.");
    }
    say(tell, text, {"timer", with_delay(tell, tell->a, tell->first)},
        {"other", with_delay(tell, tell->b, tell->second)}, {"margin", margin(tell)});
}

static void tell_timer_lists(Telling *tell) {
    say(tell, _("Node keeps one list of timers for each delay, and a late loop runs all that are "
                "due in one list before it looks at the next."));
    if (tell->first->delay_ms < tell->second->delay_ms && tell->decision->margin_us > 0) {
        say(tell,
            _("So although {timer} is due first, a stall can let {second} ride ahead of it behind "
              "an older {delay} timer."),
            {"timer", with_delay(tell, tell->a, tell->first)},
            {"delay", delay(tell, tell->second)});
    } else {
        say(tell,
            _("So {first} went with the other {delay} timers, though it was due no sooner than "
              "{second}."),
            {"delay", delay(tell, tell->first)});
    }
}

static void tell_refresh(Telling *tell) {
    say(tell,
        _("refresh() starts the delay of {timer} over, so when it fires depends on whether each "
          "refresh comes in time."),
        {"timer", tell->first->flags & NODE_MOVABLE ? tell->a : tell->b});
}

static void tell_old_node(Telling *tell) {
    say(tell,
        _("from Node 22 on this order is safe, since the check phase, where {first} runs, comes "
          "before the next timers phase. In older Nodes, a tick or a microtask that sets a timer "
          "after a stall makes the timers phase run on, and {second} can then come first."));
}

static void tell_beat(Telling *tell) {
    say(tell, _("a browser's interval keeps its beat when it is late, so after a stall {second} "
                "can fall due before {first}."));
}

static void tell_timer_due(Telling *tell) {
    say(tell, _("a timer runs only if it is due when the loop reaches the timers phase."));
    say(tell,
        _("This time {timer} was due, so it ran ahead of {second} in the {phase} phase. Had the "
          "loop got there sooner, {second} would have come first."),
        {"timer", with_delay(tell, tell->a, tell->first)},
        {"phase", phase(tell, tell->decision->reason.second)});
}

static void tell_timer_not_due(Telling *tell) {
    say(tell, _("a timer runs only if it is due when the loop reaches the timers phase."));
    say(tell,
        _("This time {timer} was not yet due, so the loop went on to {first} in the {phase} "
          "phase."),
        {"timer", with_delay(tell, tell->b, tell->second)},
        {"phase", phase(tell, tell->decision->reason.first)});
    say(tell,
        tell->decision->margin_us > 0
            ? _("Had the loop got there {margin} later, {second} would have come first.")
            : _("Had the loop got there later, {second} would have come first."),
        {"margin", margin(tell)});
}

static void tell_io(Telling *tell) {
    say(tell, _("I/O takes as long as it takes."));
    if (order_is_io(tell->first) && order_is_io(tell->second)) {
        say(tell, _("Results are delivered as they arrive, not in the order they were asked for, "
                    "and this time the one for {first} arrived before the one for {second}."));
    } else if (order_is_io(tell->first)) {
        say(tell,
            _("This time the result for {first} arrived before {other} had its turn; a slower one "
              "would come after."),
            {"other", with_kind(tell, tell->b, tell->second)});
    } else {
        say(tell,
            _("This time the result for {second} had not been delivered when {other} had its turn; "
              "a quicker one could come first."),
            {"other", with_kind(tell, tell->a, tell->first)});
    }
}

static void tell_reply(Telling *tell) {
    say(tell,
        _("{second} runs when something arrives from the other end, and I/O takes as long as it "
          "takes. It could come before {other}, unless it is a reply to what that did: a trace "
          "does not link the two."),
        {"other", with_kind(tell, tell->a, tell->first)});
}

static void tell_task_sources(Telling *tell) {
    say(tell,
        _("a browser keeps order only among tasks from one source, and renders when it sees fit. "
          "Nothing makes it take {task} before {other}."),
        {"task", with_kind(tell, tell->a, tell->first)},
        {"other", with_kind(tell, tell->b, tell->second)});
}

static void tell_promise(Telling *tell) {
    static const char *const doubts[] = {
        [DOUBT_THROW] = N_("after a throw that a listener absorbs, Node may start another "
                           "callback, if one is ready, before it gets to {job}."),
        [DOUBT_IMPORT] = N_("{first} waited for an import(), and loading a module may take any "
                            "number of turns of the loop."),
        [DOUBT_SUBSCRIBER] =
            N_("{job} needs two things: its promise settled, which came with {callback}, and its "
               "then() or await reached, in {other}. Those two can come in either order."),
        [DOUBT_RIVAL] =
            N_("{job} runs when its promise settles, which this time came with {callback}. But "
               "{other} can settle the same promise, and nothing keeps it from coming sooner."),
        [DOUBT_INPUT] = N_("{job} ran straight after {callback}, but its promise may also depend "
                           "on {other}, as in Promise.all, and that could come later."),
    };
    Phrases *words = &tell->words;
    const OrderDoubt *doubt = &tell->decision->doubt;
    uint32_t root = tell->graph->nodes[doubt->job].root;
    bool like_root = strcmp(name(tell, root), name(tell, doubt->other)) == 0;
    say(tell, _(doubts[doubt->kind ? doubt->kind : DOUBT_INPUT]),
        {"job", order_name(words, tell->graph, doubt->job, doubt->other)},
        {"callback", order_name(words, tell->graph, root, doubt->other)},
        {"other", order_name(words, tell->graph, doubt->other, like_root ? root : doubt->job)});
}

static void tell_channel(Telling *tell) {
    say(tell,
        tell->first->kind == KIND_MESSAGE
            ? _("messages to one port arrive in the order they were posted, but the trace does not "
                "show that {first} and {second} go to one port, posted in that order every time.")
            : _("{first} and {second} were delivered by one server or socket, which takes "
                "connections or packets as they come. A trace does not show what decided their "
                "order at the other end."));
}

static void tell_arrival(Telling *tell) {
    say(tell, _("a socket, a pipe or a stream passes on whatever has reached it by then. Part of "
                "what {first} passed on might have arrived later, and the trace cannot rule out "
                "that {second} would then have come first."));
}

static void tell_late_write(Telling *tell) {
    say(tell, _("{first} printed that line with fs.write(), which leaves it to the thread pool. A "
                "trace shows when that was asked for, not when it was written."));
}

static void tell_closing(Telling *tell) {
    say(tell, _("close callbacks run newest first, but only among handles that were closed in one "
                "turn of the loop."));
    say(tell, tell->first->made_at > tell->second->made_at
                  ? _("This time those of {first} and {second} were closed in one turn, and "
                      "nothing in the trace makes them close so every time.")
                  : _("This time those of {first} and {second} were closed in different turns, and "
                      "nothing in the trace makes them close so every time."));
}

static void tell_unproved(Telling *tell) {
    say(tell, _("no rule was found that holds {first} ahead of {second}, so do not rely on it."));
}

static void tell_too_tangled(Telling *tell) {
    say(tell, _("too much lies between {first} and {second} to search it all for a proof. A "
                "shorter run may give one."));
}

static void tell_dropped(Telling *tell) {
    say(tell, _("what led to {first} and {second} lies in the past that was dropped."));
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
        say(tell, _("In turn, {first} led to {effect}, and {second} to {other}."),
            {"effect", first}, {"other", second});
    } else if (first_moved) {
        say(tell, _("In turn, {cause} led to {effect}."), {"cause", tell->a}, {"effect", first});
    } else if (second_moved) {
        say(tell, _("In turn, {cause} led to {effect}."), {"cause", tell->b},
            {"effect", order_name(&tell->words, tell->graph, decision->second.node,
                                  decision->reason.second)});
    }
}

void order_add_reason(Buf *out, const Order *order, const OrderDecision *decision) {
#define X(id, name, word) tell_##name,
    static void (*const tellers[])(Telling *) = {ORDER_RULES(X)};
#undef X
    const OrderGraph *graph = order_graph(order);
    OrderReason reason = decision->reason;
    Telling tell = {.words = {.timeline = graph->timeline},
                    .graph = graph,
                    .decision = decision,
                    .first = &graph->nodes[reason.first],
                    .second = &graph->nodes[reason.second]};
    tell.a = order_name(&tell.words, graph, reason.first, reason.second);
    tell.b = order_name(&tell.words, graph, reason.second, reason.first);
    tellers[reason.rule](&tell);
    tell_consequences(&tell);
    if (decision->margin_us >= WIDE_MARGIN_US && reason.rule != RULE_TIMER_DUE) {
        say(&tell, _("With {margin} to spare, a swap is unlikely, but no rule forbids it."),
            {"margin", margin(&tell)});
    }
    buf_puts(out, phrase_keep(&tell.words, &tell.text));
    phrase_done(&tell.words);
}

static const char *condition_text(const OrderGraph *graph, const OrderCondition *condition) {
    bool has_line = condition->site.line != 0;
    switch (condition->kind) {
    case UNLESS_RACE:
        return condition->second < graph->run_count
                   ? _("the race between {first} and {second}")
                   : _("the race between {first} and {second}, which never ran");
    case UNLESS_EFFECT:
        return _("how soon {api}{at} takes effect");
    case UNLESS_INPUT:
        return _("what has arrived by the time that {first} runs");
    case UNLESS_RANDOM:
        return has_line ? _("the random number that is drawn{at}")
                        : _("the random number that is drawn in {first}");
    default:
        return has_line ? _("the time that is read{at}") : _("the time that is read in {first}");
    }
}

void order_add_condition(Buf *out, const OrderGraph *graph, const OrderCondition *condition) {
    Phrases words = {.timeline = graph->timeline};
    const char *first = order_name(&words, graph, condition->first, condition->second);
    TraceString api = timeline_task(graph->timeline, graph->nodes[condition->first].task)->api;
    lang_add(out, condition_text(graph, condition), {"first", first},
             {"second", order_name(&words, graph, condition->second, condition->first)},
             {"api", api ? phrase_string(&words, api) : first},
             {"at", condition->site.line ? phrase_at(&words, condition->site) : ""});
    phrase_done(&words);
}
