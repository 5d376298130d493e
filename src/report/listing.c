#include "report/listing.h"

#include "base/text.h"
#include "report/answer.h"
#include "words/label.h"
#include "words/operation.h"
#include "words/phrase.h"

#include <string.h>

enum {
    CALLBACK_COLS = 32,
    OUTPUT_INDENT_COLS = 26,
    /* How long a row waits for its callback's name. */
    NAME_WAIT_EVENTS = 4096,
};

static const char *safe_text(Phrases *words, const char *text, size_t len) {
    Buf safe = {0};
    text_add_safe(&safe, text, len);
    return phrase_keep(words, &safe);
}

static const char *safe_string(Phrases *words, TraceString id) {
    const char *text = timeline_string(words->timeline, id);
    return safe_text(words, text, strlen(text));
}

static void end_line(Listing *listing, Buf *out) {
    if (listing->mid_line)
        buf_putc(out, '\n');
    listing->mid_line = false;
}

static void add_callback(Buf *out, const Timeline *timeline, const TimelineRun *run, bool again) {
    size_t start = out->len;
    if (run->queue == QUEUE_TICK || run->queue == QUEUE_MICROTASK)
        buf_puts(out, "+ ");
    if (again || run->run > 1) {
        Buf label = {0};
        label_add_task(&label, timeline, run->task, TIMELINE_NEVER);
        lang_add(out, again ? _("{name} (goes on)") : _("{name} (run {nth})"),
                 {"name", buf_text(&label)}, {"nth", NUMBER(run->run)});
        buf_done(&label);
    } else {
        label_add_task(out, timeline, run->task, TIMELINE_NEVER);
    }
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
        Buf parts = {0};
        for (size_t i = 0; i < LISTING_OTHERS_NAMED && listing->others[i]; i++) {
            const TimelinePart *part = timeline_part(listing->timeline, listing->others[i]);
            Buf name = {0};
            buf_printf(&name, "%c%u ", trace_part_kind_word(part->kind)[0], listing->others[i]);
            text_add_clipped(&name, part->name.text, part->name.len, CALLBACK_COLS);
            prose_join_name(&parts, name.data);
            buf_done(&name);
        }
        uint32_t count = listing->others_count;
        const char *text = P_("{count} other callback", "{count} other callbacks", count);
        if (listing->others[LISTING_OTHERS_NAMED])
            text = P_("{count} other callback, from {parts} and more",
                      "{count} other callbacks, from {parts} and more", count);
        else if (parts.len)
            text = P_("{count} other callback, from {parts}",
                      "{count} other callbacks, from {parts}", count);
        buf_printf(out, "%*s... ", OUTPUT_INDENT_COLS, "");
        prose_add_line(out, text, {"count", NUMBER(count)}, {"parts", parts.data});
        buf_done(&parts);
    }
    listing->others_count = 0;
    memset(listing->others, 0, sizeof listing->others);
}

static void add_headings(Buf *out) {
    /* Translators: a heading of at most 5 columns. */
    const char *turn = C_("column", "turn");
    /* Translators: a heading of at most 7 columns. */
    const char *phase = C_("column", "phase");
    /* Translators: a heading of at most 31 columns. */
    const char *callback = C_("column", "callback (+ in a drain)");
    buf_printf(out, "%9s %*s  %-*s  %-*s%s\n", "ms", answer_field_bytes(turn, 5), turn,
               answer_field_bytes(phase, 7), phase, answer_field_bytes(callback, CALLBACK_COLS),
               callback, C_("column", "id, scheduled by"));
}

static void add_row(Listing *listing, Buf *out, uint32_t index) {
    const Timeline *timeline = listing->timeline;
    const TimelineRun *run = timeline_run(timeline, index);
    const TimelineTask *task = timeline_task(timeline, run->task);
    end_line(listing, out);
    add_others(listing, out);
    if (!listing->last_row)
        add_headings(out);
    bool again = index < listing->last_row; /* back from the runs nested in it */
    listing->last_row = index + 1;

    double ms = (double)timeline_event(timeline, listing->position).time_us / 1000;
    buf_printf(out, "%9.2f %5u  %-7s  ", ms, run->turn, trace_phase_word(run->phase));
    add_callback(out, timeline, run, again);
    if (run->task != 0) {
        Phrases words = {.timeline = timeline};
        buf_printf(out, "@%u ", run->task);
        lang_add(out, task->site.file ? _("{name} at {place}") : "{name}",
                 {"name", task->api ? safe_string(&words, task->api) : trace_kind_word(task->kind)},
                 {"place", phrase_site(&words, task->site)});
        phrase_done(&words);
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

static const char *unseen_text(const TraceEvent *event) {
    if (event->reason == REASON_SAMPLED)
        return event->site.file ? _("no lines for {file}: {reason}") : _("lines: {reason}");
    if (event->reason != REASON_FAKE)
        return event->part ? _("{api} hides the single tests in {part}")
                           : _("{api} hides the single tests");
    if (event->site.file)
        return event->part ? _("fake timers hide {api} in {part}, from {place}")
                           : _("fake timers hide {api}, from {place}");
    return event->part ? _("fake timers hide {api} in {part}") : _("fake timers hide {api}");
}

static void add_unseen(Listing *listing, Buf *out, const TraceEvent *event) {
    Phrases words = {.timeline = listing->timeline};
    TimelineText name =
        event->part ? timeline_part(listing->timeline, event->part)->name : (TimelineText){"", 0};
    Buf reason = {0};
    label_add_reason(&reason, event);
    end_line(listing, out);
    buf_printf(out, "%*s~ ", OUTPUT_INDENT_COLS, "");
    prose_add_line(out, unseen_text(event), {"api", safe_string(&words, event->api)},
                   {"part", phrase_text(&words, name.text, name.len)},
                   {"place", phrase_site(&words, event->site)},
                   {"file", safe_string(&words, event->site.file)},
                   {"reason", phrase_keep(&words, &reason)});
    phrase_done(&words);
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
    Phrases words = {0};
    prose_add_line(out,
                   event->stage == STAGE_END && event->text_len ? _("{request} failed: {reason}")
                                                                : "{request}",
                   {"request", safe_text(&words, request->name.text, request->name.len)},
                   {"reason", safe_text(&words, event->text, event->text_len)});
    phrase_done(&words);
}

static void add_hold(Listing *listing, Buf *out, const TraceEvent *event) {
    end_line(listing, out);
    add_others(listing, out);
    Buf name = {0};
    Buf hold = {0};
    operation_add_name(&name, listing->timeline, event);
    operation_add_hold(&hold, event);
    buf_printf(out, "%9.2f  ", (double)event->time_us / 1000);
    prose_add_line(out, _("held: {operation}: {clause}"), {"operation", name.data},
                   {"clause", hold.data});
    buf_done(&name);
    buf_done(&hold);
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
        if (is_sampled || (event.type == TRACE_UNSEEN &&
                           timeline_part_within(timeline, event.part, listing->only)))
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
    const TimelinePart *part =
        listing->only ? timeline_part(listing->timeline, listing->only) : NULL;
    const TraceEvent *begin = timeline_begin(listing->timeline);
    bool ended = part && part->ended_at != TIMELINE_NEVER;
    int64_t start_us = part ? part->began_us : begin ? begin->time_us : 0;
    Phrases words = {.timeline = listing->timeline};
    uint32_t count = listing->listed_count;
    buf_putc(out, '\n');
    prose_add(out,
              listing->folded_count
                  ? P_("{count} callback in {time}, and {folded} of Node's or node_modules' (--all "
                       "lists them).",
                       "{count} callbacks in {time}, and {folded} of Node's or node_modules' "
                       "(--all lists them).",
                       count)
                  : P_("{count} callback in {time}.", "{count} callbacks in {time}.", count),
              {"count", NUMBER(count)},
              {"time", DURATION((ended ? part->ended_us : finish->time_us) - start_us)},
              {"folded", NUMBER(listing->folded_count)});
    prose_add(out, _("The program {ended}."),
              {"ended", phrase_ended(&words, listing->finish ? listing->finish : finish)});
    buf_putc(out, '\n');
    TraceEvent listener = timeline_find_usable_listener(listing->timeline, listing->position);
    if (listener.type)
        prose_add_line(out,
                       _("The page still listens for {event} on {element}: --click ID clicks, and "
                         "--type ID=TEXT types."),
                       {"event", safe_string(&words, listener.api)},
                       {"element", safe_text(&words, listener.text, listener.text_len)});
    phrase_done(&words);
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
