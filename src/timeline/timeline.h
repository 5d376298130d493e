/* A stored trace: its events, strings and sources, and the history of every task.
 *
 * It only grows, and checks each event on the way in, so that readers may trust every id in it.
 * Pointers that it hands out stay valid until timeline_free(). The records behind them fill in as
 * later events arrive: a reader that shows a moment compares their indexes with its own. */
#pragma once

#include "base/buf.h"
#include "trace/writer.h"

typedef struct Timeline Timeline;

/* An index of an event or a run that has not happened. It is greater than any that has. */
#define TIMELINE_NEVER UINT32_MAX

/* The innermost named function of the user's on the stack, as far as the trace has calls. */
typedef struct {
    TraceString name;   /* 0 if there is none */
    TraceString caller; /* the next one down, or 0 */
    uint32_t at;        /* its call event */
    uint32_t arguments; /* a hash of those that the user's code passed; 0 for none, or unknown */
} TimelineCall;

typedef struct {
    TraceKind kind;
    TraceString name; /* 0 for an anonymous function, or a job that entered none of the user's */
    TraceString api;
    TraceSite site;          /* the code that asked for it, or failing that the line then running */
    TraceSite function_site; /* where its function is, if a name event said */
    TraceString excerpt;
    TimelineCall call; /* as it was made */
    /* Those that would go by the same words, or 0. Internal tasks have none. */
    TraceTask previous_namesake, next_namesake;
    /* Its number among them, from 1. The first namesake that it schedules carries that on. */
    uint32_t nth;
    TraceTask parent;
    TracePart part;                 /* the one that its cause was in */
    uint32_t parent_run;            /* index of the run during which it was made */
    TraceSubscription subscription; /* the one that a promise job was queued for, if known */
    /* Indexes of events. */
    uint32_t created_at;
    uint32_t named_at; /* the name event that counts */
    uint32_t cancelled_at;
    uint32_t last_wait_at;
    uint32_t last_enqueue_at;
    /* Indexes of runs. */
    uint32_t first_run;
    uint32_t last_run;
    TraceQueue last_queue;
    bool internal;
    bool own;           /* see TraceEvent */
    bool born_internal; /* what `internal` was until `named_at` */
    bool inferred;
    bool is_carried_on;
    bool is_past; /* it is the main script, and stands for all that was dropped */
} TimelineTask;

/* What says most about a task that has no name. */
typedef enum {
    KNOWN_BY_CALL, /* with its arguments */
    KNOWN_BY_EXCERPT,
    KNOWN_BY_FUNCTION, /* the one that asked for it */
    KNOWN_BY_LINE,
} TimelineKnownBy;

TimelineKnownBy timeline_known_by(const TimelineTask *task);

/* One execution of a task. Runs are indexed in the order they started. */
typedef struct {
    TraceTask task;
    uint32_t run;
    /* Indexes of events. */
    uint32_t waited_at; /* the latest wait before it was queued */
    uint32_t enqueued_at;
    uint32_t started_at;
    uint32_t ended_at;
    /* Indexes of runs. */
    uint32_t outer; /* the run that it is nested in */
    uint32_t next;  /* the same task's next run */
    uint32_t turn;
    TracePhase phase;
    TraceQueue queue;
} TimelineRun;

typedef struct {
    const char *text;
    size_t len;
} TimelineText;

/* A test, or a request that the program served. */
typedef struct {
    TracePartKind kind;
    TimelineText name;
    TraceSite site;
    TracePart outer;
    uint32_t depth;
    /* Positions: how many events had come. */
    uint32_t began_at;
    uint32_t ended_at;
    int64_t began_us, ended_us;
    int64_t busy_us;      /* spent running in it, and not in a part inside it */
    TraceVerdict verdict; /* of a test */
    uint32_t code;        /* a request's HTTP status; 0 if it got no answer */
    TimelineText message; /* why it failed */
} TimelinePart;

/* When an aside came, and what was running. */
typedef struct {
    uint32_t position; /* how many events had come */
    uint32_t run;      /* an index, or TIMELINE_NEVER */
    TracePart part;
    uint32_t aside; /* how many asides had come */
    int64_t time_us;
} TimelineMoment;

/* Tries are numbered from 1, in the order they came. 0 is none. */
typedef uint32_t TimelineTryId;

/* A settle event. A promise's first try is the one that decided it. If that was to adopt, one more
 * is not late: the adopted outcome. */
typedef struct {
    TimelineMoment made;
    TraceOutcome outcome;
    TimelineTryId next; /* on the same promise */
    bool late;
} TimelineTry;

typedef struct {
    TraceAgent by; /* AGENT_NONE if its making was not seen */
    TraceString api;
    /* The function that made it, and that one's caller. An async function makes its own. */
    TraceString name, caller;
    TraceSite site, caller_site;
    TimelineCall call; /* that of the function that made it, if it was seen */
    TimelineMoment made;
    TraceOutcome outcome;   /* OUTCOME_NONE until it is resolved */
    TimelineMoment settled; /* at TIMELINE_NEVER while it is pending, or adopting */
    TimelineTryId first_try, last_try;
    TraceSubscription first_waiter, last_waiter;
    TraceSubscription first_source, last_source; /* of those that have it as their result */
    uint32_t source_count;
    bool internal;
} TimelinePromise;

typedef struct {
    TracePromise promise; /* 0 for a plain value, or a settled promise that is not known */
    TracePromise result;  /* 0 if that is not known */
    TraceAgent by;
    TraceString api;
    TraceString name; /* of the function that awaits, or of the callback */
    TraceString excerpt;
    TraceSite site;
    TimelineMoment made;
    TraceOutcome only;                 /* set if it has a callback for just that outcome */
    TraceSubscription next_waiter;     /* on the same promise */
    TraceSubscription previous_source; /* of the same result */
    TraceTask job;                     /* 0 until it is queued */
    bool internal;
    bool inferred; /* it was noticed only later, so `made` is when */
} TimelineSubscription;

/* An HTTP request that the program made; or a page's listener, whose name is its target. */
typedef struct {
    TimelineText name; /* its method and URL */
    TimelineMoment began;
    uint32_t ended_at;       /* a position */
    TraceTask socket;        /* the task that carries it; 0 until it has one */
    uint32_t oldest_waiting; /* as it began; perhaps itself */
} TimelineOutgoing;

/* Where a trace begins that has only the end of a run. What comes before that is its prologue: the
 * events that tell of what was still waiting or running. */
typedef struct {
    int64_t until_us;
    uint32_t position, asides; /* how many of each the prologue has */
    uint32_t forgotten;        /* pending promises, and waits on them, that it had no room for */
} TimelineDropped;

typedef enum {
    TIMELINE_OK = 0,
    TIMELINE_INVALID = -1, /* the event contradicts the trace so far */
    TIMELINE_FULL = -2,    /* no room on the disk */
} TimelineStatus;

Timeline *timeline_new(void);
void timeline_free(Timeline *timeline);
/* Copies the event in. String, source and notes records are kept too, but are not counted or
 * indexed as events. After TIMELINE_INVALID or TIMELINE_FULL, `error` says why and the timeline is
 * as it was. */
TimelineStatus timeline_append(Timeline *timeline, const TraceEvent *event, Buf *error);

uint32_t timeline_count(const Timeline *timeline);
/* Walking in either direction costs constant time an event. */
TraceEvent timeline_event(const Timeline *timeline, uint32_t index);
/* The first event in [from, to) that is no earlier than `time_us`, or `to`. */
uint32_t timeline_event_at_time(const Timeline *timeline, int64_t time_us, uint32_t from,
                                uint32_t to);
/* Asides (see trace_type_is_aside), in the order they came. The position of one is how many events
 * came before it. */
uint32_t timeline_aside_count(const Timeline *timeline);
TraceEvent timeline_aside(const Timeline *timeline, uint32_t nth);
uint32_t timeline_aside_position(const Timeline *timeline, uint32_t nth);
/* The first aside whose position is `position` or more, or timeline_aside_count(). */
uint32_t timeline_first_aside_from(const Timeline *timeline, uint32_t position);
/* The time of the latest event or aside. */
int64_t timeline_time_us(const Timeline *timeline);
/* The begin and finish events, or NULL until they come. */
const TraceEvent *timeline_begin(const Timeline *timeline);
const TraceEvent *timeline_finish(const Timeline *timeline);
/* The latest lack event, and the effect event; or NULL. */
const TraceEvent *timeline_lack(const Timeline *timeline);
const TraceEvent *timeline_effect(const Timeline *timeline);
/* The error that ended the program, or NULL. A page goes on after any. */
const TraceEvent *timeline_crash(const Timeline *timeline);
/* NULL if the trace begins where the program did. */
const TimelineDropped *timeline_dropped(const Timeline *timeline);
/* Whether the trace runs to the program's own end, rather than to a stop, a limit or a cut. */
bool timeline_is_complete(const Timeline *timeline);
/* Whether it was the trace that ended, through no doing of the program's: a recording that stops
 * short, a full disk or damage. What was under way there says nothing about how the run went on. */
bool timeline_is_cut(const Timeline *timeline);
/* Whether a test runner killed this worker once it had done its files, which cuts nothing short. */
bool timeline_was_dismissed(const Timeline *timeline);
uint32_t timeline_string_count(const Timeline *timeline);
const char *timeline_string(const Timeline *timeline, TraceString id);

uint32_t timeline_task_count(const Timeline *timeline);
const TimelineTask *timeline_task(const Timeline *timeline, TraceTask task);
uint32_t timeline_run_count(const Timeline *timeline);
const TimelineRun *timeline_run(const Timeline *timeline, uint32_t index);
/* The first run that starts at or after event `index`, or timeline_run_count(). */
uint32_t timeline_first_run_from(const Timeline *timeline, uint32_t index);
/* The innermost run whose start and end enclose event `index`, or TIMELINE_NEVER. */
uint32_t timeline_run_around(const Timeline *timeline, uint32_t index);

/* Parts count from 1. As `outer`, 0 stands for the whole timeline, which holds everything. */
uint32_t timeline_part_count(const Timeline *timeline);
const TimelinePart *timeline_part(const Timeline *timeline, TracePart part);
/* Whether `part` is `outer`, or lies inside it. */
bool timeline_part_within(const Timeline *timeline, TracePart part, TracePart outer);
/* The part that the running code was in at event `index`; 0 for none. */
TracePart timeline_part_at(const Timeline *timeline, uint32_t index);
/* Whether any of that run was spent within `outer`. */
bool timeline_run_touches(const Timeline *timeline, uint32_t run, TracePart outer);
/* The time spent running callbacks so far. */
int64_t timeline_busy_us(const Timeline *timeline);

/* Both count from 1. At `--detail tasks`, those that could not matter to a finding are left out. */
uint32_t timeline_promise_count(const Timeline *timeline);
const TimelinePromise *timeline_promise(const Timeline *timeline, TracePromise promise);
uint32_t timeline_subscription_count(const Timeline *timeline);
const TimelineSubscription *timeline_subscription(const Timeline *timeline,
                                                  TraceSubscription subscription);
const TimelineTry *timeline_try(const Timeline *timeline, TimelineTryId id);

static inline bool timeline_is_pending(const TimelinePromise *promise) {
    return promise->settled.position == TIMELINE_NEVER;
}

/* Finds the aside that began a hold which is in force once `position` events have come, or ended
 * just before the last of them. It must be on `task`, unless that is TIMELINE_NEVER. */
bool timeline_find_hold(const Timeline *timeline, uint32_t position, TraceTask task,
                        TraceEvent *hold);

/* Outgoing requests count from 1. */
const TimelineOutgoing *timeline_outgoing(const Timeline *timeline, uint32_t sequence);
/* The first one past `after` that is waiting once `position` events have come; 0 if none is. */
uint32_t timeline_next_outgoing(const Timeline *timeline, uint32_t position, uint32_t after);

/* The same two for a page's listeners. */
const TimelineOutgoing *timeline_listener(const Timeline *timeline, uint32_t sequence);
uint32_t timeline_next_listener(const Timeline *timeline, uint32_t position, uint32_t after);
/* The first listener then waiting that a person can set off; of TRACE_NONE if there is none. */
TraceEvent timeline_find_usable_listener(const Timeline *timeline, uint32_t position);
/* The latest paint among the first `asides` asides; of TRACE_NONE if there is none. */
TraceEvent timeline_last_paint(const Timeline *timeline, uint32_t asides);

/* The console: the output events and the errors that nothing absorbed, as event indexes. An
 * error's text is what Node would print for it; it is not repeated as output. */
bool timeline_is_console_event(const TraceEvent *event);
uint32_t timeline_console_count(const Timeline *timeline);
uint32_t timeline_console_event(const Timeline *timeline, uint32_t nth);
/* The start of a character that the next output to `stream` may complete. */
TimelineText timeline_unfinished(const Timeline *timeline, TraceStream stream);

/* The files whose source the trace carries, in the order they came. */
uint32_t timeline_source_count(const Timeline *timeline);
TraceString timeline_source_file(const Timeline *timeline, uint32_t nth);
/* `text` is NULL for a file with no source. */
TimelineText timeline_source(const Timeline *timeline, TraceString file);
uint32_t timeline_source_line_count(const Timeline *timeline, TraceString file);
/* Line `line`, from 1, without its line ending; empty past the end. */
TimelineText timeline_source_line(const Timeline *timeline, TraceString file, uint32_t line);

/* The latest notes record, which replaces any before it. Valid until the next one. */
TimelineText timeline_notes(const Timeline *timeline);
/* From now on, each event that this process reads from any timeline, or adds to one, adds to
 * `*count`. */
void timeline_count_reads(volatile uint64_t *count);
/* Its records so far, but for notes. They stay as they are, while its tables go on changing. */
TimelineText timeline_records(const Timeline *timeline);
/* Hands the whole timeline to `sink` as a stream of records, which ends with a finish. */
void timeline_write(const Timeline *timeline, TraceSink *sink, void *context);
