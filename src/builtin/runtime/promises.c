#include "runtime/promises.h"

#include "engine/promises.h"

#include <string.h>

enum {
    /* Following a promise takes some microseconds. With only tasks to show, these are a few
     * percent of any run that has more. */
    TASKS_BUDGET = 5000,
    /* Each is kept in memory until the run ends. Promise.all() of 100,000 makes as many again. */
    FULL_BUDGET = 250000,
};

static const TraceAgent AGENTS[] = {
    [ENGINE_BY_CONSTRUCTOR] = AGENT_CONSTRUCTOR,
    [ENGINE_BY_ASYNC] = AGENT_ASYNC,
    [ENGINE_BY_THEN] = AGENT_THEN,
    [ENGINE_BY_COMBINATOR] = AGENT_COMBINATOR,
    [ENGINE_BY_VALUE] = AGENT_VALUE,
    [ENGINE_BY_HOST] = AGENT_HOST,
    [ENGINE_BY_AWAIT] = AGENT_AWAIT,
    [ENGINE_BY_ADOPTION] = AGENT_ADOPTION,
};

static const TraceOutcome OUTCOMES[] = {
    [ENGINE_FULFILLED] = OUTCOME_FULFILLED,
    [ENGINE_REJECTED] = OUTCOME_REJECTED,
    [ENGINE_ADOPTING] = OUTCOME_ADOPTING,
};

static void on_made(void *context, const EnginePromise *promise) {
    const Tracer *tracer = context;
    TraceString api =
        promise->by == ENGINE_BY_HOST ? tracer->api : trace_intern(tracer->writer, promise->api);
    loop_report(tracer->loop, &(TraceEvent){.type = TRACE_PROMISE,
                                            .promise = promise->id,
                                            .by = AGENTS[promise->by],
                                            .api = api,
                                            .name = trace_intern(tracer->writer, promise->name),
                                            .site = tracer_site(promise->site),
                                            .caller = trace_intern(tracer->writer, promise->caller),
                                            .caller_site = tracer_site(promise->caller_site),
                                            .internal = !promise->site.file});
}

static void on_subscribed(void *context, const EngineSubscription *wait) {
    const Tracer *tracer = context;
    loop_report(tracer->loop, &(TraceEvent){.type = TRACE_SUBSCRIBE,
                                            .subscription = wait->id,
                                            .promise = wait->promise,
                                            .result = wait->result,
                                            .by = AGENTS[wait->by],
                                            .api = trace_intern(tracer->writer, wait->api),
                                            .name = trace_intern(tracer->writer, wait->name),
                                            .excerpt = wait->excerpt,
                                            .site = tracer_site(wait->site),
                                            .outcome = OUTCOMES[wait->only],
                                            .internal = !wait->is_users,
                                            .inferred = wait->is_belated});
}

static void on_settled(void *context, const EngineTry *attempt) {
    const Tracer *tracer = context;
    loop_report(tracer->loop, &(TraceEvent){.type = TRACE_SETTLE,
                                            .promise = attempt->promise,
                                            .outcome = OUTCOMES[attempt->outcome],
                                            .late = attempt->is_late,
                                            .site = tracer_site(attempt->site),
                                            .text = attempt->value,
                                            .text_len = strlen(attempt->value)});
}

static void on_lost(void *context) {
    const Tracer *tracer = context;
    loop_report(tracer->loop, &(TraceEvent){.type = TRACE_UNWATCHED});
}

void promises_trace(Tracer *tracer) {
    bool is_full = tracer->detail == DETAIL_FULL;
    const EnginePromiseWatcher watcher = {
        .context = tracer,
        .budget = is_full ? FULL_BUDGET : TASKS_BUDGET,
        .wants_all = is_full,
        .made = on_made,
        .subscribed = on_subscribed,
        .settled = on_settled,
        .lost = on_lost,
    };
    engine_follow_promises(tracer->engine, &watcher);
}
