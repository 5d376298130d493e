#include "trace/codec.h"
#include "trace/frames.h"
#include "trace/reader.h"
#include "trace/writer.h"

#include "support/random.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

// clang-format off
#define NUMBERS(X) X(task) X(site.file) X(site.line) X(site.column) X(name) X(parent) X(api) \
    X(subscriber) X(settler) X(run) X(turn) X(frame) X(due_us) X(delay_us) X(asked_us) X(taken) \
    X(options) X(code) X(version)
#define CHOICES(X) X(kind, KIND_COUNT) X(queue, QUEUE_COUNT) X(phase, PHASE_COUNT) \
    X(reason, REASON_COUNT) X(stream, STREAM_COUNT) X(limit, LIMIT_COUNT) X(host, HOST_COUNT) \
    X(clock, TRACE_CLOCK_COUNT) X(detail, DETAIL_COUNT) X(signal, 65) X(subscribed, 2) \
    X(settled, 2) X(ref, 2) X(resumed, 2) X(caught, 2) X(inferred, 2) X(internal, 2) X(text_len, 9)
// clang-format on

static void add_to_buf(void *buf, const void *bytes, size_t len) {
    buf_add(buf, bytes, len);
}

static TraceEvent random_event(uint64_t *seed, int64_t time_us) {
    TraceEvent event = {.type = 1 + random_below(seed, TRACE_TYPE_COUNT - 1),
                        .time_us = time_us,
                        .text = "a\0b\xFF\ncde"};
#define FILL(member) event.member = (uint32_t)((random_next(seed) >> 32) >> random_below(seed, 48));
    NUMBERS(FILL)
#define PICK(member, count) event.member = random_below(seed, count);
    CHOICES(PICK)
    return event;
}

static void expect_same(const TraceEvent *got, const TraceEvent *sent) {
#define SAME(member) assert_int_equal(got->member, sent->member);
#define SAME_CHOICE(member, count) SAME(member)
    SAME(type) SAME(time_us) NUMBERS(SAME) CHOICES(SAME_CHOICE);
    assert_memory_equal(got->text, sent->text, sent->text_len);
}

static void every_field_survives_any_split(void **state) {
    (void)state;
    const int count = 3000;
    Buf stream = {0};
    TraceWriter *writer = trace_writer_new(add_to_buf, &stream);
    uint64_t seed = 1;
    for (int i = 0; i < count; i++) {
        TraceEvent event = random_event(&seed, (int64_t)i * i);
        trace_write(writer, &event);
    }
    trace_writer_free(writer);

    TraceReader reader = {0};
    uint64_t split_seed = 2;
    int received = 0;
    seed = 1;
    for (size_t at = 0, len = 0; at < stream.len; at += len) {
        len = random_below(&split_seed, 100);
        len = len < stream.len - at ? len : stream.len - at;
        trace_reader_feed(&reader, stream.data + at, len);
        for (TraceEvent got; trace_reader_next(&reader, &got) == 1; received++) {
            TraceEvent sent = random_event(&seed, (int64_t)received * received);
            expect_same(&got, &sent);
        }
    }
    assert_int_equal(received, count);
    trace_reader_done(&reader);
    buf_done(&stream);
}

static void the_largest_head_fits_and_time_never_goes_back(void **state) {
    (void)state;
    TraceEvent event = {.type = TRACE_WAIT, .time_us = INT64_MAX};
#define HUGE(member) event.member = UINT32_MAX;
    NUMBERS(HUGE)
#define LAST(member, count) event.member = (count)-1;
    CHOICES(LAST)
    event.due_us = event.delay_us = event.asked_us = INT64_MAX;
    TraceHead head;
    int64_t time_us = 0;
    trace_encode(&head, &event, &time_us);
    assert_true(head.bytes >= head.room && head.bytes + head.len <= head.room + sizeof head.room);

    time_us = 50;
    trace_encode(&head, &(TraceEvent){.type = TRACE_DRAIN, .time_us = 20}, &time_us);
    assert_int_equal(time_us, 50);
}

static ptrdiff_t decode(const char *bytes, size_t len, TraceEvent *event) {
    return trace_decode((const uint8_t *)bytes, len, event, &(int64_t){0});
}

static void bad_records_are_refused_and_later_ones_passed_over(void **state) {
    (void)state;
    TraceEvent event;
    assert_int_equal(decode("\0", 1, &event), TRACE_MALFORMED);
    assert_int_equal(decode("\xFF\xFF\xFF\xFF\x7F", 5, &event), TRACE_MALFORMED);
    assert_int_equal(decode("\4\x0B\0\x40\x7F", 5, &event), TRACE_MALFORMED); /* no such reason */
    assert_int_equal(decode("\3\5\0\1", 4, &event), TRACE_MALFORMED); /* a field is missing */
    assert_int_equal(decode("\4\5\0\1", 4, &event), TRACE_INCOMPLETE);

    assert_int_equal(decode("\4\x7F\5\1\1", 5, &event), 5); /* a type from the future */
    assert_int_equal(event.type, TRACE_NONE);
    assert_int_equal(event.time_us, 5);
    assert_int_equal(decode("\x0E\5\0\x81\x80\x80\x80\x80\x80\x80\x80\x80\1\7\x63", 15, &event),
                     15);
    assert_int_equal(event.task, 7); /* and a field from it */
}

static void strings_are_sent_once(void **state) {
    (void)state;
    Buf stream = {0};
    TraceWriter *writer = trace_writer_new(add_to_buf, &stream);
    size_t first_len = 0;
    for (int pass = 0; pass < 2; pass++) {
        first_len = stream.len;
        for (uint32_t i = 1; i <= 1000; i++) {
            char name[16];
            snprintf(name, sizeof name, "name%u", i);
            assert_int_equal(trace_intern(writer, name), i);
        }
    }
    assert_int_equal(trace_intern(writer, ""), 0);
    assert_int_equal(stream.len, first_len);
    trace_writer_free(writer);
    buf_done(&stream);
}

static void a_stack_is_whole_frames_of_known_strings(void **state) {
    (void)state;
    Buf text = {0};
    for (uint32_t i = 0; i <= TRACE_MAX_FRAMES; i++)
        trace_frames_add(&text, (TraceFrame){3, {4, 100 + i, 7}, i == 1});
    size_t frame_bytes = text.len / (TRACE_MAX_FRAMES + 1);
    TraceEvent sample = {.text = text.data, .text_len = text.len};
    assert_false(trace_frames_are_valid(&sample, 5));
    sample.text_len = 2 * frame_bytes - 1;
    assert_false(trace_frames_are_valid(&sample, 5));
    sample.text_len++;
    assert_false(trace_frames_are_valid(&sample, 4));
    assert_true(trace_frames_are_valid(&sample, 5));
    assert_int_equal(trace_frames_count(&sample), 2);
    assert_int_equal(trace_frames_get(&sample, 1).site.line, 101);
    assert_true(trace_frames_get(&sample, 1).internal);
    buf_done(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_survives_any_split),
        cmocka_unit_test(the_largest_head_fits_and_time_never_goes_back),
        cmocka_unit_test(bad_records_are_refused_and_later_ones_passed_over),
        cmocka_unit_test(strings_are_sent_once),
        cmocka_unit_test(a_stack_is_whole_frames_of_known_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
