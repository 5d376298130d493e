#include "report/listing.h"

#include "base/text.h"
#include "words/label.h"
#include "words/operation.h"

#include <string.h>

enum {
    CALLBACK_COLS = 32,
    OUTPUT_INDENT_COLS = 26,
    PART_NAME_COLS = 48,
    /* How long a row waits for its callback's name. */
    NAME_WAIT_EVENTS = 4096,
};

static void end_line(Listing *listing, Buf *out) {
    if (listing->mid_line)
        buf_putc(out, '\n');
    listing->mid_line = false;
}

static void add_callback(Buf *out, const Timeline *timeline, const TimelineRun *run, bool again) {
    size_t start = out->len;
    if (run->queue == QUEUE_TICK || run->queue == QUEUE_MICROTASK)
        buf_puts(out, "+ ");
    label_add_task(out, timeline, run->task, TIMELINE_NEVER);
    if (again)
        buf_puts(out, " (goes on)");
    else if (run->run > 1)
        buf_printf(out, " (run %u)", run->run);
    size_t cols = text_width(out->data + start, out->len - start);
    if (run->task != 0)
        buf_printf(out, "%*s", cols < CALLBACK_COLS ? (int)(CALLBACK_COLS - cols) : 1, "");
}

static void note_other(Listing *listing, TracePart part) {
    listing->others_count++;
    for (size_t i = 0; i <= LISTING_OTHERS_NAMED && listing->others[i] != part; i++) {
        if (!listing->others[i]) {
            listing->others[i] = part;
            break;
        }
    }
}

/* What ran before the part's first row, or after its last, did not cut in. */
static void add_others(Listing *listing, Buf *out) {
    if (listing->others_count && listing->last_row) {
        buf_printf(out, "%*s... %u other callback%s", OUTPUT_INDENT_COLS, "", listing->others_count,
                   listing->others_count == 1 ? "" : "s");
        for (size_t i = 0; i < LISTING_OTHERS_NAMED && listing->others[i]; i++) {
            const TimelinePart *part = timeline_part(listing->timeline, listing->others[i]);
            buf_printf(out, "%s %c%u ", i ? "," : ", from", trace_part_kind_word(part->kind)[0],
                       listing->others[i]);
            text_add_clipped(out, part->name.text, part->name.len, CALLBACK_COLS);
        }
        buf_puts(out, listing->others[LISTING_OTHERS_NAMED] ? " and more\n" : "\n");
    }
    listing->others_count = 0;
    memset(listing->others, 0, sizeof listing->others);
}

static void add_row(Listing *listing, Buf *out, uint32_t index) {
    const Timeline *timeline = listing->timeline;
    const TimelineRun *run = timeline_run(timeline, index);
    const TimelineTask *task = timeline_task(timeline, run->task);
    end_line(listing, out);
    add_others(listing, out);
    if (!listing->last_row)
        buf_printf(out, "%9s %5s  %-7s  %-*s%s\n", "ms", "turn", "phase", CALLBACK_COLS,
                   "callback (+ in a drain)", "id, scheduled by");
    bool again = index < listing->last_row; /* back from the runs nested in it */
    listing->last_row = index + 1;

    double ms = (double)timeline_event(timeline, listing->position).time_us / 1000;
    buf_printf(out, "%9.2f %5u  %-7s  ", ms, run->turn, trace_phase_word(run->phase));
    add_callback(out, timeline, run, again);
    if (run->task != 0) {
        const char *api =
            task->api ? timeline_string(timeline, task->api) : trace_kind_word(task->kind);
        buf_printf(out, "@%u ", run->task);
        text_add_safe(out, api, strlen(api));
        if (task->site.file)
            buf_puts(out, " at ");
        label_add_site(out, timeline, task->site);
    }
    buf_putc(out, '\n');
}

static void add_console(Listing *listing, Buf *out, const TraceEvent *event) {
    bool is_error = event->type == TRACE_ERROR;
    uint32_t run = timeline_run_around(listing->timeline, listing->position);
    /* Text always stands under the callback that wrote it, even one that is folded away. */
    if (run != TIMELINE_NEVER && listing->last_row != run + 1)
        add_row(listing, out, run);
    if (is_error)
        end_line(listing, out);

    char mark = is_error || event->stream == STREAM_STDERR ? '!' : '|';
    const char *end = event->text + event->text_len;
    for (const char *line = event->text; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        const char *next = newline ? newline + 1 : end;
        if (!listing->mid_line)
            buf_printf(out, "%*s%c%s", OUTPUT_INDENT_COLS, "", mark, *line == '\n' ? "" : " ");
        text_add_safe_lines(out, line, (size_t)(next - line));
        listing->mid_line = !newline;
        line = next;
    }
    if (is_error)
        end_line(listing, out);
}

static void add_sampled(Listing *listing, Buf *out, const TraceEvent *event) {
    const char *file = timeline_string(listing->timeline, event->site.file);
    end_line(listing, out);
    buf_printf(out, "%*s~ %s", OUTPUT_INDENT_COLS, "", *file ? "no lines for " : "lines");
    text_add_safe(out, file, strlen(file));
    buf_puts(out, ": ");
    text_add_safe(out, event->text, event->text_len);
    buf_putc(out, '\n');
}

static void add_unseen(Listing *listing, Buf *out, const TraceEvent *event) {
    const Timeline *timeline = listing->timeline;
    const char *api = timeline_string(timeline, event->api);
    bool is_fake = event->reason == REASON_FAKE;
    end_line(listing, out);
    buf_printf(out, "%*s~ %s", OUTPUT_INDENT_COLS, "", is_fake ? "fake timers hide " : "");
    text_add_safe(out, api, strlen(api));
    buf_puts(out, is_fake ? "" : " hides the single tests");
    if (event->part) {
        TimelineText name = timeline_part(timeline, event->part)->name;
        buf_puts(out, " in ");
        text_add_clipped(out, name.text, name.len, PART_NAME_COLS);
    }
    if (is_fake && event->site.file) {
        buf_puts(out, ", from ");
        label_add_site(out, timeline, event->site);
    }
    buf_putc(out, '\n');
}

/* "> GET http://host/path" as a request is made, and "< 200 GET http://host/path" as it ends. */
static void add_outgoing(Listing *listing, Buf *out, const TraceEvent *event) {
    const TimelineOutgoing *request = timeline_outgoing(listing->timeline, event->sequence);
    if (!timeline_part_within(listing->timeline, request->began.part, listing->only))
        return;
    if (!listing->last_row && request->began.run != TIMELINE_NEVER)
        add_row(listing, out, request->began.run);
    end_line(listing, out);
    add_others(listing, out);
    int indent = OUTPUT_INDENT_COLS - (int)strlen("123456.00");
    buf_printf(out, "%9.2f%*s%c ", (double)event->time_us / 1000, indent, "",
               event->stage == STAGE_BEGIN ? '>' : '<');
    if (event->code)
        buf_printf(out, "%u ", event->code);
    text_add_safe(out, request->name.text, request->name.len);
    if (event->stage == STAGE_END && event->text_len) {
        buf_puts(out, " failed: ");
        text_add_safe(out, event->text, event->text_len);
    }
    buf_putc(out, '\n');
}

static void add_hold(Listing *listing, Buf *out, const TraceEvent *event) {
    end_line(listing, out);
    add_others(listing, out);
    buf_printf(out, "%9.2f  held: ", (double)event->time_us / 1000);
    operation_add_name(out, listing->timeline, event);
    buf_puts(out, ": ");
    operation_add_hold(out, event);
    buf_putc(out, '\n');
}

/* Goes through the asides that came before the next event. */
static void add_asides(Listing *listing, Buf *out) {
    const Timeline *timeline = listing->timeline;
    while (listing->aside < timeline_aside_count(timeline) &&
           timeline_aside_position(timeline, listing->aside) <= listing->position) {
        TraceEvent event = timeline_aside(timeline, listing->aside);
        bool is_sampled = event.type == TRACE_UNSEEN && event.reason == REASON_SAMPLED;
        /* The main script is compiled before it starts, and its row comes first. */
        if (is_sampled && (!timeline_run_count(timeline) ||
                           listing->position <= timeline_run(timeline, 0)->started_at))
            return;
        listing->aside++;
        if (is_sampled)
            add_sampled(listing, out, &event);
        else if (event.type == TRACE_UNSEEN &&
                 timeline_part_within(timeline, event.part, listing->only))
            add_unseen(listing, out, &event);
        else if (event.type == TRACE_OUTGOING && event.stage != STAGE_ENTER)
            add_outgoing(listing, out, &event);
        else if (event.type == TRACE_HOLD && event.stage == STAGE_BEGIN)
            add_hold(listing, out, &event);
    }
}

static void add_summary(Listing *listing, Buf *out, const TraceEvent *finish) {
    end_line(listing, out);
    if (timeline_run_count(listing->timeline) == 0 && listing->position > 1 && !finish->limit)
        return; /* the terminal's timeline has output alone */
    buf_printf(out, "\n%u callback%s in ", listing->listed_count,
               listing->listed_count == 1 ? "" : "s");
    const TimelinePart *part =
        listing->only ? timeline_part(listing->timeline, listing->only) : NULL;
    const TraceEvent *begin = timeline_begin(listing->timeline);
    bool ended = part && part->ended_at != TIMELINE_NEVER;
    int64_t start_us = part ? part->began_us : begin ? begin->time_us : 0;
    text_add_duration(out, (ended ? part->ended_us : finish->time_us) - start_us);
    if (listing->folded_count)
        buf_printf(out, ", and %u of Node's or node_modules' (--all lists them)",
                   listing->folded_count);
    buf_puts(out, ". The program ");
    label_add_finish(out, listing->finish ? listing->finish : finish);
    buf_puts(out, ".\n");
    TraceEvent listener = timeline_find_usable_listener(listing->timeline, listing->position);
    if (!listener.type)
        return;
    const char *type = timeline_string(listing->timeline, listener.api);
    buf_puts(out, "The page still listens for ");
    text_add_safe(out, type, strlen(type));
    buf_puts(out, " on ");
    text_add_safe(out, listener.text, listener.text_len);
    buf_puts(out, ": --click ID clicks, and --type ID=TEXT types.\n");
}

static bool is_settled(const Timeline *timeline, const TimelineRun *run) {
    const TimelineTask *task = timeline_task(timeline, run->task);
    return run->task == 0 || run->ended_at != TIMELINE_NEVER || timeline_finish(timeline) ||
           (task->named_at != TIMELINE_NEVER && !task->internal) ||
           timeline_count(timeline) - run->started_at > NAME_WAIT_EVENTS;
}

/* One that begins outside any part, as a request's first does, is by its end in the part it served.
 */
static TracePart part_of_run(const Timeline *timeline, const TimelineRun *run) {
    TracePart part = timeline_part_at(timeline, run->started_at);
    return part ? part : timeline_part_at(timeline, run->ended_at);
}

bool listing_advance(Listing *listing, Buf *out) {
    const Timeline *timeline = listing->timeline;
    if (listing->position == timeline_count(timeline))
        return false;
    add_asides(listing, out);
    TraceEvent event = timeline_event(timeline, listing->position);
    if (event.type == TRACE_START) {
        uint32_t index = listing->run_count;
        if (!is_settled(timeline, timeline_run(timeline, index)))
            return false;
        listing->run_count++;
        bool is_folded = timeline_task(timeline, event.task)->internal && !listing->all;
        if (!timeline_run_touches(timeline, index, listing->only)) {
            if (!is_folded)
                note_other(listing, part_of_run(timeline, timeline_run(timeline, index)));
        } else if (is_folded) {
            listing->folded_count++;
        } else {
            listing->listed_count += event.task != 0;
            add_row(listing, out, index);
        }
    } else if (timeline_is_console_event(&event)) {
        TracePart part = timeline_part_at(timeline, listing->position);
        if (timeline_part_within(timeline, part, listing->only))
            add_console(listing, out, &event);
    } else if (event.type == TRACE_FINISH) {
        add_summary(listing, out, &event);
    }
    listing->position++;
    return true;
}
