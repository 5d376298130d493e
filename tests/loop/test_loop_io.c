/* Requests on the thread pool, and watches on real libuv handles. */
#include "stage.h"

#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    Stage *stage;
    LoopCallback inner;
    int trips_left;
    int fd; /* to read a byte from, or 0 */
} Job;

typedef struct {
    Job jobs[3];
    int fds[2];
    uv_pipe_t pipe;
    uv_write_t write;
    char byte;
} World;

static void work(void *data) {
    Job *job = data;
    char byte = 0;
    if (!job->fd || read(job->fd, &byte, 1) == 1)
        job->trips_left--;
}

static bool again(void *data) {
    return ((Job *)data)->trips_left > 0;
}

static LoopOutcome run_job(void *context, void *data) {
    Job *job = data;
    assert_int_equal(job->trips_left, 0);
    return job->inner.run(context, job->inner.data);
}

static void release_job(void *context, void *data) {
    Job *job = data;
    job->inner.release(context, job->inner.data);
}

static void request(Stage *stage, const char *name, int trips, int fd) {
    Job *job = ((World *)stage->scratch)->jobs;
    while (job->stage)
        job++;
    *job = (Job){stage, stage_callback(stage, name, NULL), trips, fd};
    LoopOrigin origin = stage_origin(stage, KIND_FS, name);
    loop_request(stage->loop, &origin, (LoopCallback){run_job, release_job, job},
                 (LoopWork){work, again});
}

static void expect(const char *schedule, Body *script, const char *ran) {
    stage_expect((Stage){.options.schedule = schedule, .scratch = &(World){.byte = 0}}, script,
                 ran);
}

static void spins(Stage *stage) {
    if (++stage->count < 5)
        set_immediate(stage, "turn", spins);
}

static void read_beside_immediates(Stage *stage) {
    request(stage, "read", 4, 0);
    set_immediate(stage, "turn", spins);
}

static void test_each_trip_takes_a_turn(void **state) {
    (void)state;
    expect(NULL, read_beside_immediates, "turn turn turn read turn turn");
    expect("late1:1", read_beside_immediates, "turn turn turn turn read turn");
}

static void three_requests(Stage *stage) {
    request(stage, "a", 1, 0);
    request(stage, "b", 1, 0);
    request(stage, "c", 1, 0);
}

static void test_results_come_as_asked_unless_a_schedule_says(void **state) {
    (void)state;
    expect(NULL, three_requests, "a b c");
    expect("order1:2,order2:1", three_requests, "c b a");
    expect("late1:4,late2:4,late3:4", three_requests, "a b c");
    expect("late1:1", three_requests, "b c a");
}

static void request_and_far_timer(Stage *stage) {
    request(stage, "read", 4, 0);
    set_timeout(stage, "timer", stage->count, NULL);
}

static void test_a_late_request_loses_only_to_a_near_timer(void **state) {
    (void)state;
    stage_expect((Stage){.count = 4, .scratch = &(World){.byte = 0}}, request_and_far_timer,
                 "read timer");
    stage_expect((Stage){.count = 4, .options.schedule = "late1:1", .scratch = &(World){.byte = 0}},
                 request_and_far_timer, "timer read");

    Stage stage = {.count = 100, .options.schedule = "late1:1", .scratch = &(World){.byte = 0}};
    stage_run(&stage, request_and_far_timer);
    assert_string_equal(buf_text(&stage.ran), "read timer");
    stage_done(&stage);
}

static void sends_byte(Stage *stage) {
    assert_int_equal(write(((World *)stage->scratch)->fds[1], "x", 1), 1);
}

static void blocked_request(Stage *stage) {
    request(stage, "read", 1, ((World *)stage->scratch)->fds[0]);
    set_timeout(stage, "send", 20, sends_byte);
}

static void test_a_blocked_request_does_not_stop_the_loop(void **state) {
    (void)state;
    for (TraceClock clock = TRACE_CLOCK_VIRTUAL; clock <= TRACE_CLOCK_REAL; clock++) {
        World world = {0};
        assert_int_equal(pipe(world.fds), 0);
        stage_expect((Stage){.options.clock = clock, .scratch = &world}, blocked_request,
                     "send read");
        close(world.fds[0]);
        close(world.fds[1]);
    }
}

static void request_then_exit(Stage *stage) {
    request(stage, "never", 2, 0);
    loop_stop(stage->loop);
}

static void test_a_trip_asked_for_before_exit_is_still_made(void **state) {
    (void)state;
    World world = {0};
    stage_expect((Stage){.scratch = &world}, request_then_exit, "");
    assert_int_equal(world.jobs[0].trips_left, 1);
}

static TraceTask watch(Stage *stage, const char *name, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_NET, name);
    return loop_watch(stage->loop, &origin, stage_callback(stage, name, body));
}

static void on_closed(uv_handle_t *handle) {
    Stage *stage = handle->data;
    loop_count_socket(stage->loop, -1);
    loop_fire(stage->loop, stage->ids[1], false);
}

static void closes(Stage *stage) {
    loop_cancel(stage->loop, stage->ids[0]);
    stage->ids[1] = watch(stage, "closed", NULL);
    loop_ready(stage->loop, stage->ids[1], QUEUE_CLOSE);
    uv_close((uv_handle_t *)&((World *)stage->scratch)->pipe, on_closed);
    set_immediate(stage, "immediate", NULL);
}

static void on_alloc(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
    (void)size;
    Stage *stage = handle->data;
    *buf = uv_buf_init(&((World *)stage->scratch)->byte, 1);
}

static void on_read(uv_stream_t *stream, ssize_t len, const uv_buf_t *buf) {
    (void)buf;
    Stage *stage = stream->data;
    if (len > 0)
        loop_fire(stage->loop, stage->ids[0], true);
}

static void on_written(uv_write_t *written, int status) {
    Stage *stage = written->handle->data;
    assert_int_equal(status, 0);
    loop_fire(stage->loop, stage->ids[1], false);
}

static void socket_script(Stage *stage) {
    World *world = stage->scratch;
    uv_pipe_init(loop_uv(stage->loop), &world->pipe, 0);
    uv_pipe_open(&world->pipe, world->fds[0]);
    world->pipe.data = stage;
    loop_count_socket(stage->loop, 1);
    stage->ids[0] = watch(stage, "data", closes);
    uv_read_start((uv_stream_t *)&world->pipe, on_alloc, on_read);
    stage->ids[1] = watch(stage, "written", NULL);
    uv_buf_t buf = uv_buf_init(&world->byte, 1);
    uv_write(&world->write, (uv_stream_t *)&world->pipe, &buf, 1, on_written);
    set_timeout(stage, "send", 30, sends_byte);
    set_timeout(stage, "far", 3600 * 1000, NULL);
}

static void test_a_socket_calls_back_in_pending_poll_and_close(void **state) {
    (void)state;
    World world = {0};
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, world.fds), 0);
    Stage stage = {.scratch = &world};
    uint64_t began_ns = uv_hrtime();
    stage_run(&stage, socket_script);
    assert_true(uv_hrtime() - began_ns > UINT64_C(25) * 1000 * 1000);
    assert_string_equal(buf_text(&stage.ran), "written send data immediate closed far");
    unsigned mask = ONLY(PHASE) | ONLY(START);
    stage_assert_traced(&stage, mask, "phase:pending start:written phase:idle");
    stage_assert_traced(&stage, mask,
                        "phase:poll start:data phase:check start:immediate phase:close "
                        "start:closed phase:timers");
    stage_done(&stage);
    close(world.fds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_trip_takes_a_turn),
        cmocka_unit_test(test_results_come_as_asked_unless_a_schedule_says),
        cmocka_unit_test(test_a_late_request_loses_only_to_a_near_timer),
        cmocka_unit_test(test_a_blocked_request_does_not_stop_the_loop),
        cmocka_unit_test(test_a_trip_asked_for_before_exit_is_still_made),
        cmocka_unit_test(test_a_socket_calls_back_in_pending_poll_and_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
