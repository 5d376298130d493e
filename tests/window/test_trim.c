/* A trace that has lost its past must lead to the same states as the whole one. */
#include "base/mem.h"
#include "playback/state.h"
#include "run/run.h"
#include "support/test.h"
#include "trace/reader.h"
#include "window/prologue.h"
#include "window/trim.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each console.log moves the virtual clock, so there is a cut inside every callback that has one.
 */
static const char BUSY[] =
    "const never = new Promise(() => {});\n"
    "async function stuck() { await never; }\n"
    "const nap = (ms) => new Promise((wake) => setTimeout(wake, ms));\n"
    "function deep(n) { console.log(n); if (n) deep(n - 1); console.log('back'); }\n"
    "async function job(n) {\n"
    "  await Promise.all([nap(n), nap(2 * n), require('fs').promises.stat('.')]);\n"
    "  queueMicrotask(function later() { deep(1); });\n"
    "  process.nextTick(deep, 2);\n"
    "  setImmediate(deep, 0);\n"
    "  return nap(3);\n"
    "}\n"
    "const slow = setTimeout(function slow() {}, 30).unref();\n"
    "const net = require('net');\n"
    "const server = net.createServer((socket) => socket.on('data', (data) => "
    "socket.write(data)));\n"
    "server.listen(0, '127.0.0.1', () => {\n"
    "  const client = net.connect(server.address().port, '127.0.0.1').on('data', () => deep(0));\n"
    "  let n = 0;\n"
    "  setInterval(function beat() {\n"
    "    stuck(); job(++n).then(deep); slow.refresh(); client.write('x');\n"
    "    if (n === 6) { clearInterval(this); client.end(); server.close(); }\n"
    "  }, 5);\n"
    "});\n";

static const char PAGE[] =
    "<button id=go>go</button><script>\n"
    "go.addEventListener('click', function first() { queueMicrotask(() => console.log(1)); });\n"
    "let n = 0;\n"
    "(function frame() { go.textContent = n; console.log(n); go.click();\n"
    "  if (n++ < 4) requestAnimationFrame(frame); })();\n"
    "</script>";

static Family *trace(const char *source, TraceHost host) {
    RunOptions options = run_options_default();
    options.self_path = getenv("LOOPSCOPE");
    options.path = "[eval]";
    options.source = source;
    options.source_len = strlen(source);
    options.host = host;
    options.variables = true;
    Family *family = family_new();
    Buf error = {0};
    if (run_to_end(&options, family, NULL, NULL, &error) < 0)
        fail_msg("%s", buf_text(&error));
    assert_int_equal(family_finish(family)->code, 0);
    return family;
}

static void describe_list(Buf *out, const Timeline *timeline, const StateList *list) {
    uint64_t sockets = 0; /* which wait in no order */
    for (const StateEntry *entry = list->first; entry; entry = entry->next) {
        const TimelineTask *task = timeline_task(timeline, entry->task);
        if (task->kind == KIND_NET && !entry->queue)
            sockets++;
        else
            buf_printf(out, " %s:%s due %" PRId64 " ref %d,", trace_kind_word(task->kind),
                       timeline_string(timeline, task->name), entry->due_us, entry->ref);
    }
    buf_printf(out, " sockets %" PRIu64 "\n", sockets);
}

/* All that the panels show once all but `left` events have come, with no id in it. */
static char *describe(const Timeline *timeline, Cursor *cursor, uint32_t left) {
    const State *state = cursor_seek(cursor, timeline_count(timeline) - left);
    Buf out = {0};
    buf_printf(&out, "%s %u\n", trace_phase_word(state->phase), state->turn);
    describe_list(&out, timeline, &state->waiting);
    for (TraceQueue queue = QUEUE_TICK; queue < QUEUE_COUNT; queue++)
        describe_list(&out, timeline, &state->queues[queue]);
    for (uint32_t i = 0; i < state->running_count; i++)
        buf_printf(&out, "running %s\n",
                   trace_kind_word(timeline_task(timeline, state->running[i].task)->kind));
    for (uint32_t i = 0; i < state->frame_count; i++) {
        const StateFrame *frame = &state->frames[i];
        TimelineText line = timeline_source_line(timeline, frame->site.file, frame->site.line);
        buf_printf(&out, "in %s at %.*s\n", timeline_string(timeline, frame->name), (int)line.len,
                   line.text);
    }
    for (uint32_t i = 0; i < state->promise_slots; i++) {
        const StatePromise *entry = &state->promises[i];
        if (!entry->has_left && !state_is_settled(entry) && entry->waiter_count)
            buf_printf(&out, "promise of line %u, with %u waiting\n",
                       timeline_promise(timeline, entry->id)->site.line, entry->waiter_count);
    }
    for (uint32_t nth = 0; (nth = timeline_next_listener(timeline, state->position, nth));)
        buf_puts(&out, "listener\n");
    return buf_take(&out);
}

/* From the first event after the cut. */
static void assert_same_states(const Timeline *whole, const Timeline *part, uint32_t stride) {
    Cursor *cursors[] = {cursor_new(whole), cursor_new(part)};
    uint32_t length = timeline_count(part) - timeline_dropped(part)->position;
    for (int64_t left = (int64_t)length - 1; left >= 0; left -= stride) {
        char *expected = describe(whole, cursors[0], (uint32_t)left);
        char *actual = describe(part, cursors[1], (uint32_t)left);
        assert_string_equal(actual, expected);
        free(expected);
        free(actual);
    }
    cursor_free(cursors[0]);
    cursor_free(cursors[1]);
}

static Trim *trimmed(const Timeline *timeline, int64_t until_us) {
    Trim *trim = trim_new(timeline, until_us, 0);
    TrimStatus status = TRIM_BEHIND;
    while (status == TRIM_BEHIND)
        status = trim_advance(trim, 7);
    assert_int_equal(status, TRIM_CAUGHT_UP);
    return trim;
}

static void check_every_cut(const char *source, TraceHost host) {
    Family *family = trace(source, host);
    const Timeline *whole = family_main(family);
    uint32_t cuts = 0;
    for (uint32_t at = timeline_run(whole, 0)->started_at + 1; at < timeline_count(whole); at++) {
        int64_t time_us = timeline_event(whole, at).time_us;
        if (time_us == timeline_event(whole, at - 1).time_us)
            continue;
        Trim *trim = trimmed(whole, time_us);
        Timeline *part = trim_take(trim);
        assert_int_equal(timeline_dropped(part)->until_us, time_us);
        assert_same_states(whole, part, 13);
        cuts++;
        trim_free(trim);
        timeline_free(part);
    }
    assert_in_range(cuts, 5, UINT32_MAX);
    family_free(family);
}

static void test_any_cut_leads_to_the_same_states(void **unused) {
    (void)unused;
    check_every_cut(BUSY, HOST_BUILTIN);
    check_every_cut(PAGE, HOST_BROWSER);
}

typedef struct {
    TraceReader reader;
    Timeline *timeline;
    Relay *relay;
    uint32_t count;
} Watcher;

/* As if the producer had counted for days: its numbers wrap around after the first twenty. */
static void age(uint32_t *id) {
    *id = *id && *id <= 20 ? UINT32_MAX - 20 + *id : *id - (*id ? 20 : 0);
}

static void watch_records(void *context, const void *bytes, size_t len) {
    Watcher *watcher = context;
    trace_reader_feed(&watcher->reader, bytes, len);
    for (TraceEvent event; trace_reader_next(&watcher->reader, &event) > 0;) {
        uint32_t *ids[] = {&event.task,    &event.parent, &event.subscriber,  &event.settler,
                           &event.promise, &event.result, &event.subscription};
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            age(ids[i]);
        Buf error = {0};
        if (relay_take(watcher->relay, event, &error) != TIMELINE_OK)
            fail_msg("%s", buf_text(&error));
        if (++watcher->count % 37)
            continue;
        Trim *trim = trimmed(watcher->timeline, event.time_us - 8000);
        Timeline *next = trim_take(trim);
        relay_follow(watcher->relay, trim_relay(trim));
        trim_free(trim);
        timeline_free(watcher->timeline);
        watcher->timeline = next;
    }
}

static void test_a_producer_goes_on_through_many_cuts(void **unused) {
    (void)unused;
    Family *family = trace(BUSY, HOST_BUILTIN);
    Watcher watcher = {.timeline = timeline_new()};
    watcher.relay = relay_new(watcher.timeline);
    timeline_write(family_main(family), watch_records, &watcher);
    assert_true(timeline_count(watcher.timeline) < timeline_count(family_main(family)) / 2);
    assert_same_states(family_main(family), watcher.timeline, 1);
    trace_reader_done(&watcher.reader);
    relay_free(watcher.relay);
    timeline_free(watcher.timeline);
    family_free(family);
}

static void take(Relay *relay, TraceEvent event) {
    Buf error = {0};
    assert_int_equal(relay_take(relay, event, &error), TIMELINE_OK);
}

static void test_what_piles_up_is_let_go(void **unused) {
    (void)unused;
    Timeline *whole = timeline_new();
    Relay *relay = relay_new(whole);
    take(relay, (TraceEvent){.type = TRACE_BEGIN});
    take(relay, (TraceEvent){.type = TRACE_START, .kind = KIND_SCRIPT, .run = 1});
    take(relay, (TraceEvent){.type = TRACE_STRING, .text = "old", .text_len = 3});
    take(relay, (TraceEvent){.type = TRACE_CALL, .name = 1});
    take(relay, (TraceEvent){.type = TRACE_RETURN});
    for (uint32_t id = 1; id <= PROLOGUE_MAX_PENDING + 5; id++)
        take(relay, (TraceEvent){.type = TRACE_PROMISE, .promise = id, .site.line = id});
    take(relay, (TraceEvent){
                    .type = TRACE_OUTPUT, .stream = STREAM_STDOUT, .text = "\xC3", .text_len = 1});
    take(relay, (TraceEvent){.type = TRACE_END, .run = 1});
    Trim *trim = trimmed(whole, 1);
    Timeline *part = trim_take(trim);
    relay_follow(relay, trim_relay(trim));
    assert_int_equal(timeline_dropped(part)->forgotten, 5);
    assert_int_equal(timeline_promise_count(part), PROLOGUE_MAX_PENDING);
    assert_int_equal(timeline_promise(part, 1)->site.line, 6);
    assert_int_equal(timeline_string_count(part), 1);

    /* The producer knows nothing of this, and may speak of any of it again. */
    take(relay, (TraceEvent){.type = TRACE_SETTLE, .promise = 1, .outcome = OUTCOME_FULFILLED});
    take(relay, (TraceEvent){.type = TRACE_WAIT, .task = 1, .kind = KIND_TIMEOUT, .name = 1});
    take(relay, (TraceEvent){
                    .type = TRACE_OUTPUT, .stream = STREAM_STDOUT, .text = "\xA9", .text_len = 1});
    assert_true(timeline_is_pending(timeline_promise(part, 1)));
    assert_string_equal(timeline_string(part, timeline_task(part, 1)->name), "old");
    assert_memory_equal(timeline_event(part, timeline_count(part) - 1).text, "é", 2);
    trim_free(trim);
    relay_free(relay);
    timeline_free(part);
    timeline_free(whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_cut_leads_to_the_same_states),
        cmocka_unit_test(test_a_producer_goes_on_through_many_cuts),
        cmocka_unit_test(test_what_piles_up_is_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
