/* The fuzzers' targets on seeded mutations of real recordings, so that CI has a share of them. */
#include "targets.h"

#include "base/mem.h"
#include "support/random.h"
#include "support/test.h"
#include "trace/codec.h"
#include "trace/recording.h"

#include <stdlib.h>

enum {
    ROUNDS = 400
};

static const char *const SAMPLES[] = {"../recordings/v1-builtin.loop",
                                      "../recordings/v1-browser.loop", "../recordings/v1-node.loop",
                                      "../recordings/v2-seats.loop"};

static Buf read_file(const char *path) {
    Buf file = {0};
    assert_int_equal(buf_read_file(&file, path, SIZE_MAX), 0);
    return file;
}

static Buf read_records(const char *path) {
    FILE *stream = fopen(path, "r");
    TraceReader reader = {0};
    Buf error = {0};
    assert_non_null(stream);
    assert_int_equal(recording_read_header(stream, &error), 0);
    while (recording_read(stream, &reader, &error) == RECORDING_MORE)
        continue;
    fclose(stream);
    return reader.pending;
}

static void no_changed_or_cut_file_passes_for_whole(void **state) {
    (void)state;
    uint64_t seed = 1;
    Buf file = read_file(SAMPLES[0]);
    uint8_t *bytes = (uint8_t *)file.data;
    uint32_t whole = targets_recording(bytes, file.len);
    assert_true(whole > 100);
    /* Leaves the end marker alone: the finish event before it already says that all is there. */
    size_t body_len = file.len - 12;
    for (int round = 0; round < ROUNDS; round++) {
        size_t at = random_below(&seed, body_len);
        uint8_t bit = 1 << random_below(&seed, 8);
        bytes[at] ^= bit;
        assert_true(targets_recording(bytes, file.len) < whole);
        bytes[at] ^= bit;
        assert_true(targets_recording(bytes, at + 1) <= targets_recording(bytes, at + 2));
    }
    buf_done(&file);
}

/* Changes an event in ways that often keep it acceptable, so that it reaches the reports. */
static void mutate(TraceEvent *event, uint64_t *seed) {
    switch (random_below(seed, 8)) {
    case 0:
        event->type = TRACE_PHASE + random_below(seed, TRACE_SKIP - TRACE_PHASE + 1);
        break;
    case 1:
        event->task = random_below(seed, event->task + 1);
        break;
    case 2:
        event->kind = event->kind ? 1 + random_below(seed, KIND_COUNT - 1) : KIND_NONE;
        break;
    case 3:
        event->queue = 1 + random_below(seed, QUEUE_COUNT - 1);
        event->phase = 1 + random_below(seed, PHASE_COUNT - 1);
        break;
    case 4:
        event->site.line = event->turn = event->run = (uint32_t)random_next(seed);
        break;
    case 5:
        event->due_us = (int64_t)(random_next(seed) >> random_below(seed, 64));
        event->delay_us = (int64_t)(random_next(seed) >> random_below(seed, 64));
        break;
    case 6:
        event->text = "\033]0;title\a\xC2\x9B\xFF\r\n\t日";
        event->text_len = random_below(seed, 20);
        break;
    default:
        event->internal = event->inferred = true;
        event->reason = random_below(seed, REASON_COUNT);
    }
}

static Buf mutate_records(const Buf *records, uint64_t *seed) {
    Buf out = {0};
    TraceReader reader = {0};
    int64_t time_us = 0;
    trace_reader_feed(&reader, records->data, records->len);
    for (TraceEvent event; trace_reader_next(&reader, &event) == 1;) {
        if (random_below(seed, 40) == 0)
            mutate(&event, seed);
        TraceHead head;
        trace_encode(&head, &event, &time_us);
        buf_add(&out, head.bytes, head.len);
        buf_add(&out, event.text, event.text_len);
    }
    trace_reader_done(&reader);
    return out;
}

static void reports_and_panels_withstand_any_accepted_trace(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t sample = 0; sample < COUNT_OF(SAMPLES); sample++) {
        Buf records = read_records(SAMPLES[sample]);
        uint64_t whole = targets_ring((uint8_t *)records.data, records.len);
        uint64_t accepted = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Buf mutant = mutate_records(&records, &seed);
            accepted += targets_reports((uint8_t *)mutant.data, mutant.len);
            buf_done(&mutant);
        }
        /* Or else the mutants were refused too early to test much. */
        assert_true(accepted > whole * ROUNDS / 4);
        buf_done(&records);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_changed_or_cut_file_passes_for_whole),
        cmocka_unit_test(reports_and_panels_withstand_any_accepted_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
