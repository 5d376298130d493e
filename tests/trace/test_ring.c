#include "trace/ring.h"

#include "support/random.h"
#include "support/ring_pair.h"
#include "support/test.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CAPACITY = 256,
    DEADLINE_MS = 60000,
};

/* A pattern whose period shares no factor with the ring's size. */
static uint8_t byte_at(size_t offset) {
    return (uint8_t)(offset % 251);
}

/* Starts a process that writes `total` bytes in pieces of all sizes, some larger than the ring. It
 * exits with 0, or with 1 if the reader went away. */
static pid_t start_producer(RingReader **reader, size_t total) {
    RingPair ring = ring_pair(CAPACITY);
    *reader = ring.reader;
    pid_t pid = fork();
    if (pid != 0) {
        ring_writer_free(ring.writer);
        return pid;
    }
    ring_reader_free(ring.reader);
    uint64_t seed = 7;
    for (size_t sent = 0; sent < total;) {
        uint8_t piece[CAPACITY * 2];
        size_t len = 1 + random_below(&seed, random_below(&seed, 8) ? 16 : sizeof piece);
        len = len < total - sent ? len : total - sent;
        for (size_t i = 0; i < len; i++)
            piece[i] = byte_at(sent++);
        if (!ring_write(ring.writer, piece, len))
            _exit(1);
    }
    _exit(0);
}

static int exit_code(pid_t pid) {
    int status = 0;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static bool doorbell_rings(const RingReader *reader, int within_ms) {
    return poll(&(struct pollfd){ring_reader_fd(reader), POLLIN, 0}, 1, within_ms) == 1;
}

/* It sleeps whenever the ring is empty, so a lost wake-up fails the test. */
static void receive(RingReader *reader, size_t total) {
    for (size_t received = 0; received < total;) {
        const void *bytes = NULL;
        ptrdiff_t len = ring_reader_peek(reader, &bytes);
        assert_in_range(len, 0, CAPACITY);
        if (len == 0 && ring_reader_sleep(reader)) {
            assert_true(doorbell_rings(reader, DEADLINE_MS));
            ring_reader_wake(reader);
        }
        for (ptrdiff_t i = 0; i < len; i++)
            if (((const uint8_t *)bytes)[i] != byte_at(received++))
                fail_msg("byte %zu is wrong", received - 1);
        ring_reader_consume(reader, (size_t)len);
    }
}

static void bytes_cross_in_order_through_many_wraps(void **state) {
    (void)state;
    const size_t total = (size_t)CAPACITY * 4000 + 17;
    RingReader *reader = NULL;
    pid_t producer = start_producer(&reader, total);
    receive(reader, total);
    assert_int_equal(exit_code(producer), 0);
    assert_true(ring_reader_sleep(reader));
    ring_reader_free(reader);
}

static void full_ring_holds_the_producer_and_loses_nothing(void **state) {
    (void)state;
    RingReader *reader = NULL;
    pid_t producer = start_producer(&reader, CAPACITY + 1);
    assert_true(doorbell_rings(reader, DEADLINE_MS));
    const void *bytes = NULL;
    assert_int_equal(ring_reader_peek(reader, &bytes), CAPACITY);
    assert_int_equal(waitpid(producer, NULL, WNOHANG), 0);
    receive(reader, CAPACITY + 1);
    assert_int_equal(exit_code(producer), 0);
    ring_reader_free(reader);
}

static void waiting_producer_is_freed_when_the_reader_goes(void **state) {
    (void)state;
    RingReader *reader = NULL;
    pid_t producer = start_producer(&reader, SIZE_MAX);
    assert_true(doorbell_rings(reader, DEADLINE_MS));
    ring_reader_free(reader);
    assert_int_equal(exit_code(producer), 1);
}

static void what_a_killed_producer_wrote_can_be_read(void **state) {
    (void)state;
    RingReader *reader = NULL;
    pid_t producer = start_producer(&reader, SIZE_MAX);
    assert_true(doorbell_rings(reader, DEADLINE_MS));
    kill(producer, SIGKILL);
    assert_int_equal(exit_code(producer), -1);
    receive(reader, CAPACITY);
    ring_reader_free(reader);
}

static void only_a_sleeping_reader_is_woken(void **state) {
    (void)state;
    RingPair ring = ring_pair(CAPACITY);
    RingReader *reader = ring.reader;
    RingWriter *writer = ring.writer;
    ring_write(writer, "\0", 1);
    assert_false(doorbell_rings(reader, 0));
    receive(reader, 1);
    assert_true(ring_reader_sleep(reader));
    ring_write(writer, "\1", 1);
    assert_true(doorbell_rings(reader, 0));
    ring_writer_free(writer);
    ring_reader_free(reader);
}

static void the_reader_learns_that_the_producer_has_gone(void **state) {
    (void)state;
    RingPair ring = ring_pair(CAPACITY);
    assert_true(ring_reader_wake(ring.reader));
    ring_writer_free(ring.writer);
    assert_true(doorbell_rings(ring.reader, 0));
    assert_false(ring_reader_wake(ring.reader));
    ring_reader_free(ring.reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_cross_in_order_through_many_wraps),
        cmocka_unit_test(full_ring_holds_the_producer_and_loses_nothing),
        cmocka_unit_test(waiting_producer_is_freed_when_the_reader_goes),
        cmocka_unit_test(what_a_killed_producer_wrote_can_be_read),
        cmocka_unit_test(only_a_sleeping_reader_is_woken),
        cmocka_unit_test(the_reader_learns_that_the_producer_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
