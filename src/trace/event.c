#include "trace/event.h"

#define WORD(id, word) word,
#define WORD_FUNCTION(what, Type, TABLE)                      \
    const char *trace_##what##_word(Type what) {              \
        static const char *const words[] = {"", TABLE(WORD)}; \
        return words[what];                                   \
    }

WORD_FUNCTION(type, TraceType, TRACE_TYPES)
WORD_FUNCTION(phase, TracePhase, TRACE_PHASES)
WORD_FUNCTION(queue, TraceQueue, TRACE_QUEUES)
WORD_FUNCTION(kind, TraceKind, TRACE_KINDS)
WORD_FUNCTION(reason, TraceReason, TRACE_REASONS)
WORD_FUNCTION(stream, TraceStream, TRACE_STREAMS)
WORD_FUNCTION(host, TraceHost, TRACE_HOSTS)
WORD_FUNCTION(clock, TraceClock, TRACE_CLOCKS)
WORD_FUNCTION(detail, TraceDetail, TRACE_DETAILS)
WORD_FUNCTION(limit, TraceLimit, TRACE_LIMITS)
WORD_FUNCTION(stage, TraceStage, TRACE_STAGES)
WORD_FUNCTION(part_kind, TracePartKind, TRACE_PART_KINDS)
WORD_FUNCTION(verdict, TraceVerdict, TRACE_VERDICTS)
WORD_FUNCTION(agent, TraceAgent, TRACE_AGENTS)
WORD_FUNCTION(outcome, TraceOutcome, TRACE_OUTCOMES)

bool trace_type_has_task(TraceType type) {
    switch (type) {
    case TRACE_WAIT:
    case TRACE_ENQUEUE:
    case TRACE_START:
    case TRACE_END:
    case TRACE_CANCEL:
    case TRACE_NAME:
        return true;
    default:
        return false;
    }
}

bool trace_type_is_public(TraceType type) {
    if (type == TRACE_OPERATION || type == TRACE_LACK || type == TRACE_EFFECT)
        return false;
    return type <= TRACE_FINISH || trace_type_is_aside(type);
}

bool trace_finish_is_cut(const TraceEvent *finish) {
    return finish->reason == REASON_CUT || finish->reason == REASON_FAULT ||
           finish->limit == LIMIT_DISK;
}
