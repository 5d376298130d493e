/* The vocabulary of a trace: all that a traced program can tell the rest of loopscope.
 *
 * Recordings store the position of each row of these tables, so rows are only ever appended.
 * docs/trace-format.md says what each event means and which fields it carries. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The `version` of the begin event. */
#define TRACE_VERSION 1

// clang-format off
#define TRACE_TYPES(X) \
    X(BEGIN, "begin")         /* version, host, clock, detail, file: the main script, text: the host's version */ \
    X(PHASE, "phase")         /* phase, turn */ \
    X(WAIT, "wait")           /* task, ref; for a timer also due, delay, asked; for a job of the pool, threads */ \
    X(ENQUEUE, "enqueue")     /* task, queue */ \
    X(START, "start")         /* task, run */ \
    X(END, "end")             /* task, run */ \
    X(CANCEL, "cancel")       /* task */ \
    X(NAME, "name")           /* task, name, site: where the function is, internal */ \
    X(DRAIN, "drain")         /* no fields */ \
    X(CALL, "call")           /* name, site (none for an API such as setTimeout), resumed, frame, text: its arguments */ \
    X(RETURN, "return")       /* reason; for await and yield also site, frame */ \
    X(LINE, "line")           /* site */ \
    X(OUTPUT, "output")       /* stream, text */ \
    X(ERROR, "error")         /* text, site, reason: throw, rejection, syntax or unsupported; caught */ \
    X(CLOCK, "clock")         /* reason: sleep, compute, output, startup or io; delay: by how much */ \
    X(SKIP, "skip")           /* no fields */ \
    X(FINISH, "finish")       /* code, signal, limit, or reason: stopped, cut or fault; text */ \
    X(CHOICE, "choice")       /* name, task, taken, options, text: a point where timing decides */ \
    X(VARIABLES, "variables") /* text: the top frame's variables and their objects, as JSON */ \
    X(STRING, "string")       /* text: defines the next string id */ \
    X(SOURCE, "source")       /* file, text */ \
    X(NOTES, "notes")         /* text: the notes written in the viewer, as JSON */ \
    X(FAMILY, "family")       /* text: every process and thread of the recording, as JSON */ \
    X(MEMBER, "member")       /* code: the one whose records follow */ \
    /* All from here on are asides. */ \
    X(PART, "part")           /* part, stage; to begin, part_kind, outer, site, text: its name; to end, verdict or code, text: why */ \
    X(SPAWN, "spawn")         /* sequence, api, site: a process or thread is being started */ \
    X(PROMISE, "promise")     /* promise, by, api, name, site, caller, caller_site: one was made */ \
    X(SUBSCRIBE, "subscribe") /* subscription, promise, result, by, api, outcome, name, site */ \
    X(SETTLE, "settle")       /* promise, outcome, late */ \
    X(REACT, "react")         /* subscription, task: the job that was queued for it */ \
    X(UNHANDLED, "unhandled") /* promise: the next error is its rejection */ \
    X(UNWATCHED, "unwatched") /* no fields: too many promises, so some go unreported */ \
    X(EXIT, "exit")           /* site: process.exit() was called */ \
    X(UNSEEN, "unseen")       /* part, site, reason: fake (api was replaced); runner (api hides its tests); sampled (no lines; text: why) */ \
    X(SAMPLE, "sample")       /* text: frames (frames.h), delay, api, part, reason: compute, sleep, native or load; inferred */ \
    X(LOST, "lost")           /* delay, reason: machine, tracing or compute: time that was not the running callback's own */ \
    X(OUTGOING, "outgoing")   /* sequence, stage, task: its socket; to begin, text: method and URL; to end, code, text: why it failed */ \
    X(SPARE, "spare")         /* stage: a test runner's worker has done its files (begin), or has more (end) */ \
    X(SEND, "send")           /* text: the channel, sequence, name, site: a message is being sent; in a browser also task, code: its port */ \
    X(DELIVER, "deliver")     /* text: the channel, sequence: its listeners are about to be called */ \
    X(OPERATION, "operation") /* task, code: its sort (holds.h), sequence: its name, site, own, inferred: it could be held */ \
    X(HOLD, "hold")           /* the same, stage, delay; or reason: unsupported, text: what cannot be steered */ \
    X(CHANCE, "chance")       /* reason: random or clock; site: the first time that the program reads it */ \
    X(MISS, "miss")           /* task, reason: clear, unref or abort: that came once the task had run */ \
    X(LISTENER, "listener")   /* sequence, stage; to begin, api: the type, text: the target, name, excerpt, site, ref: a person can set it off */ \
    X(INPUT, "input")         /* api: click or type, name: the target, text: the same as --click or --type takes it */ \
    X(DISPATCH, "dispatch")   /* api: the type, text: the target, code: its eventPhase, sequence: listeners there; stage: end if it was stopped */ \
    X(PAINT, "paint")         /* text: what the page shows from now on, as JSON */ \
    X(LACK, "lack")           /* text: what this host lacks, host: the one that has it, inferred: or else the browser model, site, reason, caught; name: a file that did not parse */ \
    X(EFFECT, "effect")       /* text: the first thing that the script did which a second run would do again, site */ \
    X(DROPPED, "dropped")     /* due: the past before this is gone, but for the events so far; code: promises and waits that were let go */

#define TRACE_PHASES(X) \
    X(MAIN, "main") X(TIMERS, "timers") X(PENDING, "pending") X(IDLE, "idle") X(POLL, "poll") \
    X(CHECK, "check") X(CLOSE, "close") X(EXIT, "exit") X(TASK, "task") X(RENDER, "render")

#define TRACE_QUEUES(X) \
    X(TICK, "tick") X(MICROTASK, "microtask") X(TIMERS, "timers") X(PENDING, "pending") \
    X(POLL, "poll") X(CHECK, "check") X(CLOSE, "close") X(TASK, "task") X(FRAME, "frame")

#define TRACE_KINDS(X) \
    X(SCRIPT, "script")       /* the main script: task 0 */ \
    X(HOOK, "hook")           /* exit listeners and the like; api names the event */ \
    X(TIMEOUT, "timeout") X(INTERVAL, "interval") X(IMMEDIATE, "immediate") X(TICK, "tick") \
    X(MICROTASK, "microtask") /* from queueMicrotask */ \
    X(PROMISE, "promise")     /* a reaction to a promise */ \
    X(AWAIT, "await")         /* resumes an async function */ \
    X(THENABLE, "thenable")   /* adopts a returned promise or thenable */ \
    X(MODULE, "module")       /* loads or evaluates an ES module */ \
    X(FS, "fs") X(NET, "net") X(DNS, "dns") X(CHILD, "child") \
    X(WORK, "work")           /* other thread-pool work: crypto, zlib */ \
    X(CLOSE, "close")         /* a handle's close callback */ \
    X(FRAME, "frame") X(MESSAGE, "message") X(EVENT, "event") X(MUTATION, "mutation") \
    X(OTHER, "other") \
    X(REPLY, "reply")         /* a simulated answer from outside the page: a response, a position */

#define TRACE_REASONS(X) \
    X(RETURN, "return") X(THROW, "throw") X(AWAIT, "await") X(YIELD, "yield") \
    X(REJECTION, "rejection") X(SYNTAX, "syntax") X(UNSUPPORTED, "unsupported") \
    X(SLEEP, "sleep") X(COMPUTE, "compute") X(OUTPUT, "output") X(STARTUP, "startup") X(IO, "io") \
    X(STOPPED, "stopped") X(CUT, "cut") X(FAULT, "fault") X(KILLED, "killed") \
    X(FAKE, "fake") X(RUNNER, "runner") \
    X(NATIVE, "native") X(LOAD, "load") X(MACHINE, "machine") X(TRACING, "tracing") \
    X(RANDOM, "random") X(CLOCK, "clock") X(CLEAR, "clear") X(UNREF, "unref") X(ABORT, "abort") \
    X(SAMPLED, "sampled")

#define TRACE_STAGES(X) X(BEGIN, "begin") X(ENTER, "enter") X(END, "end") X(AGAIN, "again")
#define TRACE_PART_KINDS(X) X(TEST, "test") X(REQUEST, "request")
#define TRACE_VERDICTS(X) X(PASSED, "passed") X(FAILED, "failed") X(SKIPPED, "skipped")

/* What makes a promise, or subscribes to one. */
#define TRACE_AGENTS(X) \
    X(CONSTRUCTOR, "constructor") /* new Promise(), Promise.withResolvers() */ \
    X(ASYNC, "async")             /* a call of an async function; a request to an async generator */ \
    X(THEN, "then")               /* catch() and finally() too */ \
    X(COMBINATOR, "combinator")   /* Promise.all() and its kin */ \
    X(VALUE, "value")             /* Promise.resolve(), Promise.reject() */ \
    X(HOST, "host")               /* an API of Node's or the browser's */ \
    X(AWAIT, "await") \
    X(ADOPTION, "adoption")       /* a promise that was resolved with this one */
#define TRACE_OUTCOMES(X) X(FULFILLED, "fulfilled") X(REJECTED, "rejected") X(ADOPTING, "adopting")

#define TRACE_STREAMS(X) X(STDOUT, "stdout") X(STDERR, "stderr")
#define TRACE_HOSTS(X) X(BUILTIN, "builtin") X(BROWSER, "browser") X(NODE, "node")
#define TRACE_CLOCKS(X) X(VIRTUAL, "virtual") X(REAL, "real")
#define TRACE_DETAILS(X) X(FULL, "full") X(TASKS, "tasks")
#define TRACE_LIMITS(X) X(EVENTS, "events") X(TIME, "time") X(OUTPUT, "output") X(MEMORY, "memory") X(DISK, "disk")

/* Each enum starts with NONE, which is 0: the value of a field that an event does not carry. */
#define X(id, word) TRACE_##id,
typedef enum { TRACE_NONE, TRACE_TYPES(X) TRACE_TYPE_COUNT } TraceType;
#undef X
#define X(id, word) PHASE_##id,
typedef enum { PHASE_NONE, TRACE_PHASES(X) PHASE_COUNT } TracePhase;
#undef X
#define X(id, word) QUEUE_##id,
typedef enum { QUEUE_NONE, TRACE_QUEUES(X) QUEUE_COUNT } TraceQueue;
#undef X
#define X(id, word) KIND_##id,
typedef enum { KIND_NONE, TRACE_KINDS(X) KIND_COUNT } TraceKind;
#undef X
#define X(id, word) REASON_##id,
typedef enum { REASON_NONE, TRACE_REASONS(X) REASON_COUNT } TraceReason;
#undef X
#define X(id, word) STREAM_##id,
typedef enum { STREAM_NONE, TRACE_STREAMS(X) STREAM_COUNT } TraceStream;
#undef X
#define X(id, word) HOST_##id,
typedef enum { HOST_NONE, TRACE_HOSTS(X) HOST_COUNT } TraceHost;
#undef X
#define X(id, word) TRACE_CLOCK_##id,
typedef enum { TRACE_CLOCK_NONE, TRACE_CLOCKS(X) TRACE_CLOCK_COUNT } TraceClock;
#undef X
#define X(id, word) DETAIL_##id,
typedef enum { DETAIL_NONE, TRACE_DETAILS(X) DETAIL_COUNT } TraceDetail;
#undef X
#define X(id, word) LIMIT_##id,
typedef enum { LIMIT_NONE, TRACE_LIMITS(X) LIMIT_COUNT } TraceLimit;
#undef X
#define X(id, word) STAGE_##id,
typedef enum { STAGE_NONE, TRACE_STAGES(X) STAGE_COUNT } TraceStage;
#undef X
#define X(id, word) PART_##id,
typedef enum { PART_KIND_NONE, TRACE_PART_KINDS(X) PART_KIND_COUNT } TracePartKind;
#undef X
#define X(id, word) VERDICT_##id,
typedef enum { VERDICT_NONE, TRACE_VERDICTS(X) VERDICT_COUNT } TraceVerdict;
#undef X
#define X(id, word) AGENT_##id,
typedef enum { AGENT_NONE, TRACE_AGENTS(X) AGENT_COUNT } TraceAgent;
#undef X
#define X(id, word) OUTCOME_##id,
typedef enum { OUTCOME_NONE, TRACE_OUTCOMES(X) OUTCOME_COUNT } TraceOutcome;
#undef X
// clang-format on

/* For a set of hosts. */
#define HOST_BIT(host) (1U << (host))

/* Names and paths are sent once and then referred to by number. 0 is the empty string. */
typedef uint32_t TraceString;
/* Tasks are numbered from 0, the main script, in the order that the trace first mentions them. */
typedef uint32_t TraceTask;
/* Tests and requests are numbered from 1, in the order that they begin. 0 is outside them all. */
typedef uint32_t TracePart;
/* Promises, and subscriptions to them, are each numbered from 1 as they are reported. 0 is none. */
typedef uint32_t TracePromise;
typedef uint32_t TraceSubscription;

typedef struct {
    TraceString file; /* 0 where the place is unknown */
    uint32_t line;    /* both count from 1 */
    uint32_t column;
} TraceSite;

typedef struct {
    TraceType type;
    int64_t time_us; /* on the program's clock, from 0; never goes back */
    TraceTask task;
    TraceSite site;
    TraceString name;

    /* The first event about a task, and no other, has a `kind`. Its site is the code that asked
     * for the task, and its name the callback's, where these are known. */
    TraceKind kind;
    TraceTask parent;     /* the task that was running when this one was made */
    TraceString api;      /* what made it, as the user would write it: "setTimeout", "fs.stat" */
    TraceString excerpt;  /* of its callback, if that has no name: see excerpt.h */
    TraceTask subscriber; /* for a promise job, the task that called then() or awaited… */
    bool subscribed;      /* …if this is set */
    TraceTask
        settler;   /* for a promise job queued at once, the task that had settled its promise… */
    bool settled;  /* …if this is set */
    bool returned; /* for a promise job, its promise is the result of its parent, another job */

    TraceQueue queue;
    uint32_t run; /* counts a task's runs, from 1 */
    TracePhase phase;
    uint32_t turn; /* 0 for the main script, then from 1 */
    TraceReason reason;
    uint32_t frame; /* tells one suspended call from another; the same each time it resumes */

    int64_t due_us;
    int64_t delay_us; /* the delay in force */
    int64_t asked_us; /* the delay that the script passed; 0 for none, negative or NaN */

    uint32_t threads; /* the size of the thread pool, if the task is one of its jobs */

    bool ref;      /* keeps the loop alive */
    bool resumed;  /* the frame comes back from an await or a yield */
    bool caught;   /* a listener such as 'uncaughtException' absorbed the error */
    bool inferred; /* deduced rather than seen */
    bool
        exact; /* under Node, a frame's event that is no sample; on begin, that there may be such */
    bool internal; /* the work of Node itself or of node_modules, not the user's */

    /* On a task's first event, the part that its cause was in; on a start, the part that this run
     * begins in. A run goes on in another once a part event enters that. */
    TracePart part;
    bool own;        /* a task in a part calls a function of the user's, and not only Node's */
    TracePart outer; /* the test that a subtest is in */
    TraceStage stage;
    TracePartKind part_kind;
    TraceVerdict verdict;
    uint32_t sequence; /* counts events of one sort, from 1 */

    TracePromise promise;
    TracePromise result; /* the promise that a subscriber will go on to settle */
    TraceSubscription subscription;
    TraceAgent by;
    TraceOutcome outcome;  /* for a subscription, the only one that it has a callback for */
    bool late;             /* the promise had been resolved already, so this try did nothing */
    TraceString caller;    /* the function that called the one at `site`… */
    TraceSite caller_site; /* …and where */

    TraceStream stream;
    uint32_t taken; /* of `options`, from 0, which is the default schedule's */
    uint32_t options;
    uint32_t code;
    uint32_t signal;
    TraceLimit limit;
    uint32_t version;
    TraceHost host;
    TraceClock clock;
    TraceDetail detail;

    const char *text; /* borrowed; any bytes, with no NUL at the end */
    size_t text_len;
} TraceEvent;

/* The words used in JSON and on screen; "" for NONE. */
const char *trace_type_word(TraceType type);
const char *trace_phase_word(TracePhase phase);
const char *trace_queue_word(TraceQueue queue);
const char *trace_kind_word(TraceKind kind);
const char *trace_reason_word(TraceReason reason);
const char *trace_stream_word(TraceStream stream);
const char *trace_host_word(TraceHost host);
const char *trace_clock_word(TraceClock clock);
const char *trace_detail_word(TraceDetail detail);
const char *trace_limit_word(TraceLimit limit);
const char *trace_stage_word(TraceStage stage);
const char *trace_part_kind_word(TracePartKind part_kind);
const char *trace_verdict_word(TraceVerdict verdict);
const char *trace_agent_word(TraceAgent agent);
const char *trace_outcome_word(TraceOutcome outcome);

/* Whether events of this type are about the task in their `task` field. */
bool trace_type_has_task(TraceType type);
/* Whether `trace --json` prints this type. The rest are attachments: strings, sources and notes,
 * variables, choices and operations, which only some commands ask for, and what chooses a host. */
bool trace_type_is_public(TraceType type);

/* Whether this finish says that the program went on, but the trace could not. */
bool trace_finish_is_cut(const TraceEvent *finish);

/* Asides are events that move no task and no frame. A timeline keeps them between the others but
 * counts them apart, so a new kind of aside shifts no index, step, note or limit. */
static inline bool trace_type_is_aside(TraceType type) {
    return type >= TRACE_PART;
}

/* The asides that only the browser model has. */
static inline bool trace_type_is_of_page(TraceType type) {
    return type >= TRACE_LISTENER && type <= TRACE_PAINT;
}
