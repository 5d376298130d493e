#include "trace/event.h"

#define WORD(id, word) word,
#define WORD_FUNCTION(function, Type, TABLE)                  \
    const char *function(Type value) {                        \
        static const char *const words[] = {"", TABLE(WORD)}; \
        return words[value];                                  \
    }

WORD_FUNCTION(trace_type_word, TraceType, TRACE_TYPES)
WORD_FUNCTION(trace_phase_word, TracePhase, TRACE_PHASES)
WORD_FUNCTION(trace_queue_word, TraceQueue, TRACE_QUEUES)
WORD_FUNCTION(trace_kind_word, TraceKind, TRACE_KINDS)
WORD_FUNCTION(trace_reason_word, TraceReason, TRACE_REASONS)
WORD_FUNCTION(trace_stream_word, TraceStream, TRACE_STREAMS)
WORD_FUNCTION(trace_host_word, TraceHost, TRACE_HOSTS)
WORD_FUNCTION(trace_clock_word, TraceClock, TRACE_CLOCKS)
WORD_FUNCTION(trace_detail_word, TraceDetail, TRACE_DETAILS)
WORD_FUNCTION(trace_limit_word, TraceLimit, TRACE_LIMITS)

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
    return type <= TRACE_FINISH;
}
