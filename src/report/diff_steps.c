#include "report/diff_steps.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "match/keys.h"
#include "report/why_subject.h"
#include "words/label.h"

#include <ctype.h>
#include <string.h>

enum {
    /* Date.now() has this many digits, and will for two more centuries. */
    EPOCH_MS_DIGITS = 13,
};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A '0' in the pattern stands for any digit. */
static bool fits(const char *text, const char *pattern) {
    for (; *pattern != '\0'; text++, pattern++) {
        if (*pattern == '0' ? !isdigit((unsigned char)*text) : *text != *pattern) {
            return false;
        }
    }
    return true;
}

/* The length of the measured time that starts at `at`, or 0. A plain "10 ms" is not taken for one:
 * it is as likely to be the label that tells two timers apart. */
static size_t measured_time_len(const char *line, const char *at) {
    if (fits(at, "0000-00-00T00:00:00")) {
        return strspn(at, "0123456789-T:.");
    }
    size_t digits = strspn(at, "0123456789");
    size_t len = at[digits] == '.' ? digits + 1 + strspn(at + digits + 1, "0123456789") : digits;
    bool in_ms = starts_with(at + len, "ms") || starts_with(at + len, " ms");
    bool bracketed = at > line && at[-1] == '(';
    bool measured = (in_ms && (len > digits + 1 || bracketed)) || digits == EPOCH_MS_DIGITS ||
                    strstr(line, "duration_ms") != NULL;
    return digits > 0 && measured ? len : 0;
}

/* The length of the path at `at` if it names the main script, wherever that was kept; or 0. */
static size_t script_path_len(const Timeline *timeline, const char *at) {
    const TraceEvent *begin = timeline_begin(timeline);
    const char *script = begin != NULL ? timeline_string(timeline, begin->site.file) : "";
    const char *slash = strrchr(script, '/');
    const char *base = slash != NULL ? slash + 1 : script;
    size_t base_len = strlen(base);
    size_t len = *at == '/' ? strcspn(at, " :'\")") : 0;
    bool named = base_len > 0 && len > base_len && at[len - base_len - 1] == '/' &&
                 strncmp(at + len - base_len, base, base_len) == 0;
    return named ? len : 0;
}

static uint64_t hash_line(uint64_t key, const Timeline *timeline, const Buf *text) {
    const char *line = buf_text(text);
    for (const char *at = line; at < line + text->len;) {
        bool word_start = at == line || !isalnum((unsigned char)at[-1]);
        size_t varying = 0;
        if (word_start) {
            varying = isdigit((unsigned char)*at) ? measured_time_len(line, at)
                                                  : script_path_len(timeline, at);
        }
        key = varying > 0 ? keys_with_number(key, 0) : keys_with_bytes(key, at, 1);
        at += varying > 0 ? varying : 1;
    }
    return key;
}

/* Stack frames are paths and the host's insides. */
static bool is_stack_frame(const char *line) {
    size_t indent = strspn(line, " ");
    return indent >= 4 && starts_with(line + indent, "at ") && strchr(line, ':') != NULL;
}

/* The length of the duration or the time of day at `at`, however a runner writes it; or 0. */
static size_t runner_time_len(const char *line, const char *at) {
    static const char *const units[] = {"ms", "s", "m"};
    if (fits(at, "00:00:00")) {
        return strlen("00:00:00");
    }
    size_t len = strspn(at, "0123456789.");
    len += at[len] == ' ';
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        size_t end = len + strlen(units[i]);
        if (starts_with(at + len, units[i]) && !isalnum((unsigned char)at[end])) {
            return end;
        }
    }
    return measured_time_len(line, at);
}

/* A runner adds a duration only to a slow test, along with its colour, brackets and spaces. */
static uint64_t hash_runner_line(const char *line, bool *is_timed) {
    uint64_t key = 0;
    for (const char *at = line; *at != '\0';) {
        bool word_start = at == line || !isalnum((unsigned char)at[-1]);
        size_t len = word_start && isdigit((unsigned char)*at) ? runner_time_len(line, at) : 0;
        *is_timed |= len > 0;
        if (len == 0 && strchr(" ()\r", *at) == NULL) {
            key = keys_with_bytes(key, at, 1);
        }
        at += len > 0 ? len : 1;
    }
    return key;
}

static void add_uncoloured(Buf *out, const char *text) {
    while (*text != '\0') {
        size_t len = starts_with(text, "\x1b[") ? 2 + strspn(text + 2, "0123456789;?") : 0;
        if (len == 0) {
            buf_putc(out, *text);
        }
        text += len + (text[len] != '\0');
    }
}

uint64_t diff_line_key(const DiffSide *side, const Buf *line, bool *is_timed) {
    Buf plain = {0};
    add_uncoloured(&plain, buf_text(line));
    const char *text = buf_text(&plain);
    uint64_t key = 0;
    if (!is_stack_frame(text) && !starts_with(text, "(node:") && !starts_with(text, "(Use `node")) {
        key = side->runs_tests ? hash_runner_line(text, is_timed)
                               : hash_line(1, side->timeline, &plain);
    }
    buf_done(&plain);
    return key;
}

/* Each host and version has warnings of its own, and words them in its own way. */
static bool is_host_warning(const TraceEvent *output) {
    static const char *const openings[] = {"(node:", "(loopscope) ", "(Use `node",
                                           "Warning: Detected unsettled top-level await"};
    for (size_t i = 0; i < COUNT_OF(openings) && output->stream == STREAM_STDERR; i++) {
        size_t len = strlen(openings[i]);
        if (output->text_len >= len && memcmp(output->text, openings[i], len) == 0) {
            return true;
        }
    }
    return false;
}

/* Appends the line that starts at `at`, which later writes may finish. Returns where the next one
 * starts. */
static WhySubject read_line(Buf *out, const Timeline *timeline, WhySubject at) {
    TraceStream stream = timeline_event(timeline, at.event).stream;
    for (;;) {
        TimelineText piece = why_subject_line(timeline, at);
        size_t end = at.offset + piece.len;
        size_t len = timeline_event(timeline, at.event).text_len;
        buf_add(out, piece.text, piece.len);
        if (end + 1 < len) {
            return (WhySubject){at.event, (uint32_t)end + 1};
        }
        at = (WhySubject){at.event + 1, 0};
        if (end < len) {
            return at;
        }
        /* An unfinished line ends with its callback, so that the next callback is still a step. */
        for (;; at.event++) {
            if (at.event == timeline_count(timeline)) {
                return at;
            }
            TraceEvent event = timeline_event(timeline, at.event);
            if (event.type == TRACE_OUTPUT && event.stream == stream) {
                break;
            }
            if (event.type == TRACE_OUTPUT || event.type == TRACE_ERROR ||
                event.type == TRACE_END || event.type == TRACE_START ||
                event.type == TRACE_FINISH) {
                return at;
            }
        }
    }
}

/* Node prints an error that has no stack as "[Error: message] {", and which have none varies. */
static TimelineText without_brackets(TimelineText message) {
    if (message.len < 2 || message.text[0] != '[' || !isalpha((unsigned char)message.text[1])) {
        return message;
    }
    const char *start = message.text + 1;
    size_t len = message.len - 1;
    size_t word = 0;
    while (word < len && isalpha((unsigned char)start[word])) {
        word++;
    }
    if (word + 1 < len && start[word] == ']' && start[word + 1] == ':') {
        return message; /* a place, such as "[eval]:1" */
    }
    const char *end = memmem(start, len, "] {", strlen("] {"));
    return (TimelineText){start,
                          end != NULL ? (size_t)(end - start) : len - (start[len - 1] == ']')};
}

void diff_step_add_line(Buf *out, const DiffStep *step) {
    if (step->kind == DIFF_STEP_LINE) {
        read_line(out, step->timeline, step->at);
    } else {
        TraceEvent error = timeline_event(step->timeline, step->at.event);
        TimelineText message = without_brackets(phrase_error_message(&error));
        buf_add(out, message.text, message.len);
    }
}

/* Whether the user asked for the task, in a way that every host reports alike. The built-in loop
 * does not mark its runtime's tasks as internal, but it names those that enter the user's code. */
static bool is_portable(const Timeline *timeline, TraceTask id) {
    static const char *const apis[KIND_COUNT] = {[KIND_TIMEOUT] = "setTimeout",
                                                 [KIND_INTERVAL] = "setInterval",
                                                 [KIND_IMMEDIATE] = "setImmediate",
                                                 [KIND_TICK] = "process.nextTick",
                                                 [KIND_MICROTASK] = "queueMicrotask"};
    const TimelineTask *task = timeline_task(timeline, id);
    if (task->born_internal || !match_is_callback(timeline, id)) {
        return false;
    }
    if (timeline_begin(timeline)->host != HOST_NODE && task->named_at == TIMELINE_NEVER) {
        return false;
    }
    return apis[task->kind] ? strcmp(timeline_string(timeline, task->api), apis[task->kind]) == 0
                            : task->kind == KIND_FS;
}

static bool is_compared(const DiffStep *step, TraceTask id) {
    const DiffLens *lens = &step->lens;
    if (lens->grain != DIFF_PORTABLE) {
        return lens->grain == DIFF_EVERY_CALLBACK && match_is_callback(step->timeline, id);
    }
    if (!is_portable(step->timeline, id)) {
        return false;
    }
    TraceTask partner = match_task(lens->match, lens->side, id);
    const Timeline *other = match_timeline(lens->match, !lens->side);
    if (partner == TIMELINE_NEVER || timeline_task(other, partner)->first_run == TIMELINE_NEVER) {
        /* On Node, a file operation of a stream's looks like one with a callback. */
        return timeline_task(step->timeline, id)->kind != KIND_FS;
    }
    return is_portable(other, partner);
}

static bool take_callback(DiffStep *step, const TraceEvent *start) {
    const DiffLens *lens = &step->lens;
    if (!is_compared(step, start->task)) {
        return false;
    }
    step->kind = DIFF_STEP_CALLBACK;
    if (lens->match == NULL) {
        step->key = lens->path_keys[start->task];
        return true;
    }
    /* Partners both go by the task of the left run. */
    TraceTask left = lens->side == 0 ? start->task : match_task(lens->match, 1, start->task);
    step->key =
        left != TIMELINE_NEVER ? keys_with_number(0, left) : keys_with_number(1, start->task);
    return true;
}

static bool take_line(DiffStep *step, const TraceEvent *output) {
    Buf line = {0};
    step->next = read_line(&line, step->timeline, step->at);
    step->kind = DIFF_STEP_LINE;
    step->key = hash_line(keys_with_number(keys_with_number(0, step->kind), output->stream),
                          step->timeline, &line);
    bool noise = is_stack_frame(buf_text(&line));
    if (step->side.runs_tests) {
        uint32_t run = timeline_run_around(step->timeline, step->at.event);
        step->key = diff_line_key(&step->side, &line, &(bool){false});
        noise = step->key == 0 || run == TIMELINE_NEVER ||
                timeline_task(step->timeline, timeline_run(step->timeline, run)->task)->internal;
    }
    buf_done(&line);
    return !noise;
}

static bool take_error(DiffStep *step, const TraceEvent *error) {
    Buf message = {0};
    step->kind = DIFF_STEP_ERROR;
    diff_step_add_line(&message, step);
    if (step->lens.grain >= DIFF_PORTABLE && !starts_with(buf_text(&message), "Error:")) {
        buf_truncate(&message, strcspn(buf_text(&message), ":"));
    }
    step->key = hash_line(keys_with_number(0, step->kind), step->timeline, &message);
    buf_done(&message);
    return !error->caught;
}

static bool take_ending(DiffStep *step, const TraceEvent *finish) {
    const DiffSide *side = &step->side;
    bool cut =
        side->ending == NULL && (finish->limit != LIMIT_NONE || finish->reason != REASON_NONE);
    finish = side->ending != NULL ? side->ending : finish;
    step->kind = cut ? DIFF_STEP_CUT : DIFF_STEP_END;
    step->key = keys_with_number(0, step->kind);
    if (side->part != 0) {
        const TimelinePart *part = timeline_part(step->timeline, side->part);
        step->key = keys_with_number(keys_with_number(step->key, part->verdict), part->code);
    } else if (!side->runs_tests) {
        step->key = keys_with_number(
            keys_with_number(keys_with_number(step->key, finish->code), finish->signal),
            finish->reason);
    }
    return true;
}

void diff_step_add_ending(Buf *out, const DiffStep *step) {
    static const char *const verdicts[VERDICT_COUNT] = {
        NC_("ended", "did not finish"),
        [VERDICT_PASSED] = NC_("ended", "passed"),
        [VERDICT_FAILED] = NC_("ended", "failed"),
        [VERDICT_SKIPPED] = NC_("ended", "skipped the test"),
    };
    const DiffSide *side = &step->side;
    const TraceEvent *finish =
        side->ending != NULL ? side->ending : timeline_finish(step->timeline);
    if (side->part != 0 && step->kind == DIFF_STEP_END) {
        const TimelinePart *part = timeline_part(step->timeline, side->part);
        if (part->code != 0) {
            lang_add(out, C_("ended", "answered with {status}"), {"status", NUMBER(part->code)});
        } else {
            buf_puts(out, _(verdicts[part->verdict]));
        }
    } else if (finish != NULL) {
        label_add_finish(out, finish);
    } else {
        buf_puts(out, C_("ended", "is still running"));
    }
}

/* Whether the step may have been about to become another when the trace ended: a callback whose
 * name comes with its first call, or a line that a later write would finish. */
static bool is_unsettled(const DiffStep *step, const TraceEvent *event) {
    const Timeline *timeline = step->timeline;
    if (timeline_is_complete(timeline)) {
        return false;
    }
    if (event->type == TRACE_OUTPUT) {
        Buf line = {0};
        WhySubject next = read_line(&line, timeline, step->at);
        buf_done(&line);
        TraceEvent last = timeline_event(timeline, next.event - (next.offset == 0));
        bool ended = next.offset > 0 || (last.type == TRACE_OUTPUT && last.text_len > 0 &&
                                         last.text[last.text_len - 1] == '\n');
        return !ended && next.event + 1 >= timeline_count(timeline);
    }
    if (event->type != TRACE_START || step->lens.grain == DIFF_OUTPUT_ONLY) {
        return false;
    }
    const TimelineTask *task = timeline_task(timeline, event->task);
    const TimelineRun *run = timeline_run(timeline, timeline_run_around(timeline, step->at.event));
    return run->ended_at == TIMELINE_NEVER && task->kind != KIND_SCRIPT &&
           (task->named_at == TIMELINE_NEVER || task->internal);
}

static bool take(DiffStep *step) {
    if (step->next.event == timeline_count(step->timeline)) {
        return take_ending(step, &(TraceEvent){.reason = REASON_STOPPED});
    }
    step->at = step->next;
    step->next = (WhySubject){step->at.event + 1, 0};
    TraceEvent event = timeline_event(step->timeline, step->at.event);
    bool is_step =
        event.type == TRACE_START || event.type == TRACE_OUTPUT || event.type == TRACE_ERROR;
    if (is_step && step->side.part != 0 &&
        !timeline_part_within(step->timeline, why_subject_part(step->timeline, step->at),
                              step->side.part)) {
        return false;
    }
    if (step->side.ending == NULL && is_unsettled(step, &event)) {
        return take_ending(step, &(TraceEvent){.reason = REASON_CUT});
    }
    switch (event.type) {
    case TRACE_START:
        return take_callback(step, &event);
    case TRACE_OUTPUT:
        return event.text_len > 0 && !is_host_warning(&event) && take_line(step, &event);
    case TRACE_ERROR:
        return take_error(step, &event);
    case TRACE_FINISH:
        return take_ending(step, &event);
    default:
        return false;
    }
}

bool diff_step_next(DiffStep *step) {
    if (step->kind >= DIFF_STEP_END) {
        return false;
    }
    while (!take(step)) {
    }
    return true;
}

DiffStep diff_step_first(DiffSide side, DiffLens lens) {
    DiffStep step = {.timeline = side.timeline, .side = side, .lens = lens};
    diff_step_next(&step);
    return step;
}
