/* Chrome's trace events, which Perfetto reads: callbacks and their frames as nested slices, the
 * phases on a track of their own, waiting and queueing as async slices, and a flow from where each
 * callback was scheduled to where it ran. Tests and requests are async slices too. Each process and
 * worker thread of a run has its own tracks. */
#include "ui/export/formats.h"

#include "base/jsontext.h"
#include "playback/state.h"
#include "words/label.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <sys/param.h>

typedef enum {
    TRACK_PHASES = 1,
    TRACK_STACK,
    TRACK_END
} Track;

enum {
    NS_PER_US = 1000,
    /* Many events share an instant, above all on the virtual clock. Moving each a little past the
     * one before keeps their order, and gives every slice a width for flows to bind to. */
    TICK_NS = 10,
};

typedef struct {
    FILE *out;
    uint32_t pid;
    const Timeline *timeline;
    Cursor *cursor;
    uint32_t first, end; /* the events to write */
    int64_t time_ns;
    json_t *open[TRACK_END]; /* for each track, the fields that will end each of its open slices */
    Buf text;
} Writer;

static json_t *word(const char *text) {
    return jsontext_string(text, strlen(text));
}

static json_t *task_name(Writer *writer, TraceTask task) {
    buf_truncate(&writer->text, 0);
    label_add_task(&writer->text, writer->timeline, task, TIMELINE_NEVER);
    return word(buf_text(&writer->text));
}

static json_t *site_name(Writer *writer, TraceSite site) {
    buf_truncate(&writer->text, 0);
    label_add_site(&writer->text, writer->timeline, site);
    return writer->text.len ? word(writer->text.data) : NULL;
}

/* Writes one event with the members of `fields`, which it takes, or with none if that is NULL. */
static void emit(Writer *writer, char type, Track track, json_t *fields) {
    fprintf(writer->out, ",\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRId64 ".%03d%s", type,
            writer->pid, (writer->pid - 1) * TRACK_END + track, writer->time_ns / NS_PER_US,
            (int)(writer->time_ns % NS_PER_US), fields ? "," : "");
    if (fields)
        json_dumpf(fields, writer->out, JSON_COMPACT | JSON_EMBED);
    fputc('}', writer->out);
    json_decref(fields);
}

/* Readers match flows and async slices across processes, so each has ids of its own. */
static json_int_t unique_id(const Writer *writer, uint32_t id) {
    return (json_int_t)(writer->pid - 1) << 32 | id;
}

/* Takes `name` and `args`. The end repeats the name and category, which Chrome's DevTools needs. */
static void open_slice(Writer *writer, Track track, json_t *name, const char *category,
                       json_t *args) {
    json_array_append_new(writer->open[track], json_pack("{sOss}", "name", name, "cat", category));
    emit(writer, 'B', track, json_pack("{sossso}", "name", name, "cat", category, "args", args));
}

/* Returns whether one was open. */
static bool close_slice(Writer *writer, Track track) {
    size_t depth = json_array_size(writer->open[track]);
    if (depth == 0)
        return false;
    emit(writer, 'E', track, json_incref(json_array_get(writer->open[track], depth - 1)));
    json_array_remove(writer->open[track], depth - 1);
    return true;
}

static void open_run(Writer *writer, TraceTask id) {
    const TimelineTask *task = timeline_task(writer->timeline, id);
    open_slice(writer, TRACK_STACK, task_name(writer, id), trace_kind_word(task->kind),
               json_pack("{sIso*}", "task", (json_int_t)id, "scheduled at",
                         site_name(writer, task->site)));
}

static void open_frame(Writer *writer, TraceString name, TraceSite site) {
    open_slice(writer, TRACK_STACK,
               word(name ? timeline_string(writer->timeline, name) : "(anonymous)"), "call",
               json_pack("{so*}", "at", site_name(writer, site)));
}

static void enter_phase(Writer *writer, TracePhase phase, uint32_t turn) {
    close_slice(writer, TRACK_PHASES);
    if (phase != PHASE_NONE)
        open_slice(writer, TRACK_PHASES, word(trace_phase_word(phase)), "phase",
                   json_pack("{sI}", "turn", (json_int_t)turn));
}

/* The start ('b') or end ('e') of a task's stay under Web APIs or in a queue. */
static void emit_stay(Writer *writer, char type, const StateEntry *entry) {
    if (!entry)
        return;
    Buf name = {0};
    buf_printf(&name, entry->queue ? "%s queue" : "Web APIs%s", trace_queue_word(entry->queue));
    emit(writer, type, TRACK_STACK,
         json_pack("{sssssIs{so}}", "name", name.data, "cat", "stay", "id",
                   unique_id(writer, entry->task), "args", "callback",
                   task_name(writer, entry->task)));
    buf_done(&name);
}

static void emit_stays(Writer *writer, char type, const State *state) {
    for (int queue = QUEUE_NONE; queue < QUEUE_COUNT; queue++) {
        const StateList *list = queue == QUEUE_NONE ? &state->waiting : &state->queues[queue];
        for (const StateEntry *entry = list->first; entry; entry = entry->next)
            emit_stay(writer, type, entry);
    }
}

/* The start ('s') or finish ('f') of a run's flow, if both lie in slices that are written. */
static void emit_flow(Writer *writer, char type, uint32_t run) {
    const TimelineRun *record = timeline_run(writer->timeline, run);
    uint32_t origin = timeline_task(writer->timeline, record->task)->created_at;
    if (origin < writer->first || origin == record->started_at ||
        record->started_at >= writer->end ||
        timeline_run_around(writer->timeline, origin) == TIMELINE_NEVER)
        return;
    emit(writer, type, TRACK_STACK,
         json_pack("{sssssIss*}", "name", "scheduled", "cat", "flow", "id", unique_id(writer, run),
                   "bp", type == 'f' ? "e" : NULL));
}

static void write_task_event(Writer *writer, const TraceEvent *event, uint32_t index) {
    cursor_seek(writer->cursor, index);
    emit_stay(writer, 'e', cursor_find(writer->cursor, event->task));
    cursor_seek(writer->cursor, index + 1);
    emit_stay(writer, 'b', cursor_find(writer->cursor, event->task));
    if (event->type == TRACE_START) {
        open_run(writer, event->task);
        emit_flow(writer, 'f', timeline_run_around(writer->timeline, index));
    } else if (event->kind) {
        for (uint32_t run = timeline_task(writer->timeline, event->task)->first_run;
             run != TIMELINE_NEVER; run = timeline_run(writer->timeline, run)->next)
            emit_flow(writer, 's', run);
    }
}

static void emit_instant(Writer *writer, const char *name, json_t *text) {
    emit(writer, 'i', TRACK_STACK,
         json_pack("{sssssss{so}}", "name", name, "cat", "text", "s", "t", "args", "text", text));
}

static void write_event(Writer *writer, uint32_t index) {
    TraceEvent event = timeline_event(writer->timeline, index);
    writer->time_ns = MAX(writer->time_ns + TICK_NS, event.time_us * NS_PER_US);
    switch (event.type) {
    case TRACE_WAIT:
    case TRACE_ENQUEUE:
    case TRACE_CANCEL:
    case TRACE_START:
        write_task_event(writer, &event, index);
        break;
    case TRACE_CALL:
        open_frame(writer, event.name, event.site);
        break;
    case TRACE_RETURN:
    case TRACE_END:
        close_slice(writer, TRACK_STACK);
        break;
    case TRACE_PHASE:
        enter_phase(writer, event.phase, event.turn);
        break;
    case TRACE_OUTPUT:
    case TRACE_ERROR:
        emit_instant(writer, trace_type_word(event.type),
                     jsontext_string(event.text_len ? event.text : "", event.text_len));
        break;
    case TRACE_FINISH:
        /* The slices that are open have to be closed, which would pass for their ending. */
        buf_truncate(&writer->text, 0);
        label_add_gap(&writer->text, writer->timeline);
        if (writer->text.len)
            emit_instant(writer, "incomplete", json_string(writer->text.data));
        break;
    default:
        break;
    }
}

/* Opens what is under way where the range begins. */
static void open_state(Writer *writer, const State *state) {
    writer->time_ns = state->time_us * NS_PER_US;
    enter_phase(writer, state->phase, state->turn);
    emit_stays(writer, 'b', state);
    for (uint32_t frame = 0, run = 0; frame <= state->frame_count; frame++) {
        for (; run < state->running_count && state->running[run].first_frame <= frame; run++)
            open_run(writer, state->running[run].task);
        if (frame < state->frame_count)
            open_frame(writer, state->frames[frame].name, state->frames[frame].site);
    }
}

static void emit_part(Writer *writer, char type, TracePart id, int64_t time_ns) {
    const TimelinePart *part = timeline_part(writer->timeline, id);
    json_t *args = json_pack(
        "{ss*so*so*}", "result", part->verdict ? trace_verdict_word(part->verdict) : NULL, "status",
        part->code ? json_integer(part->code) : NULL, "message",
        part->message.len ? jsontext_string(part->message.text, part->message.len) : NULL);
    writer->time_ns = time_ns;
    emit(writer, type, TRACK_STACK,
         json_pack("{sosssIso}", "name",
                   jsontext_string(part->name.len ? part->name.text : "", part->name.len), "cat",
                   trace_part_kind_word(part->kind), "id", unique_id(writer, id), "args", args));
}

/* Those that overlap the events written, which lie between these times. */
static void write_parts(Writer *writer, int64_t from_ns, int64_t to_ns) {
    for (TracePart id = 1; id <= timeline_part_count(writer->timeline); id++) {
        const TimelinePart *part = timeline_part(writer->timeline, id);
        if (part->began_at > writer->end || part->ended_at < writer->first)
            continue;
        int64_t began_ns = MAX(part->began_us * NS_PER_US, from_ns);
        int64_t ended_ns = part->ended_at <= writer->end ? part->ended_us * NS_PER_US : to_ns;
        emit_part(writer, 'b', id, began_ns);
        emit_part(writer, 'e', id, MAX(ended_ns, began_ns + TICK_NS));
    }
}

static void name_track(Writer *writer, const char *what, Track track, const char *name) {
    emit(writer, 'M', track, json_pack("{sss{so}}", "name", what, "args", "name", word(name)));
}

/* `writer` has only its stream, its pid, its timeline and the range. */
static void write_timeline(Writer writer, const Notes *notes) {
    writer.cursor = cursor_new(writer.timeline);
    writer.open[TRACK_PHASES] = json_array();
    writer.open[TRACK_STACK] = json_array();
    name_track(&writer, "thread_name", TRACK_PHASES, "Phases");
    name_track(&writer, "thread_name", TRACK_STACK, "Call stack");
    open_state(&writer, cursor_seek(writer.cursor, writer.first));
    int64_t from_ns = writer.time_ns;
    size_t note = notes_before(notes, writer.first);
    for (uint32_t index = writer.first; index < writer.end; index++) {
        write_event(&writer, index);
        for (; note < notes_count(notes) && notes_get(notes, note)->at == index; note++)
            emit_instant(&writer, "note", word(notes_get(notes, note)->written));
    }
    writer.time_ns += TICK_NS;
    while (close_slice(&writer, TRACK_STACK))
        continue;
    close_slice(&writer, TRACK_PHASES);
    emit_stays(&writer, 'e', cursor_seek(writer.cursor, writer.end));
    write_parts(&writer, from_ns, writer.time_ns);
    cursor_free(writer.cursor);
    json_decref(writer.open[TRACK_PHASES]);
    json_decref(writer.open[TRACK_STACK]);
    buf_done(&writer.text);
}

/* A member's pid here is its number in the outline. */
static void write_member(FILE *out, const Outline *outline, MemberId id) {
    const OutlineRow *row = outline_find(outline, (Scope){id, 0});
    Writer writer = {.out = out, .pid = id, .timeline = family_open(outline_family(outline), id)};
    name_track(&writer, "process_name", TRACK_PHASES, row->name);
    if (!writer.timeline) {
        name_track(&writer, "thread_name", TRACK_PHASES, "Not traced");
        writer.time_ns = row->time_us * NS_PER_US;
        emit(&writer, 'X', TRACK_PHASES,
             json_pack("{sssssI}", "name", *row->remark ? row->remark : "ran none of your code",
                       "cat", "process", "dur", (json_int_t)row->duration_us));
        return;
    }
    Notes *notes = notes_new(writer.timeline);
    writer.end = timeline_count(writer.timeline);
    write_timeline(writer, notes);
    notes_free(notes);
    family_close(outline_family(outline), id);
}

void perfetto_write(FILE *out, const Steps *steps, const Notes *notes,
                    const ExportOptions *options) {
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n", out);
    fputs("{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Event loop\"}}",
          out);
    if (options->whole) {
        for (MemberId id = MEMBER_ROOT; id < family_count(outline_family(options->whole)); id++)
            write_member(out, options->whole, id);
    } else {
        write_timeline((Writer){.out = out,
                                .pid = 1,
                                .timeline = steps_timeline(steps),
                                .first = steps_get(steps, MAX(options->from_step, 1) - 1).position,
                                .end = steps_get(steps, options->to_step).position},
                       notes);
    }
    fputs("\n]}\n", out);
}
