/* Each caller is a process of its own, which reports through its exit code. */
#include "door/door.h"

#include "door/job.h"
#include "platform/platform.h"
#include "run/porter.h"
#include "support/test.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RING_BYTES = 4096,
    NOBODY = 65534,
    DEADLINE_MS = 60000,
};

typedef struct {
    uv_loop_t loop;
    Porter *porter;
    int call_count;
    DoorCall last_call;
    RingReader *ring;
    int job_fd;
} House;

typedef bool Visit(const char *address);

static bool on_call(void *context, const DoorCall *call, int socket) {
    House *house = context;
    house->call_count++;
    house->last_call = *call;
    if (call->purpose != DOOR_RING || house->ring)
        return false;
    int memory_fd = -1;
    house->ring = ring_reader_new(RING_BYTES, socket, &memory_fd);
    door_answer(socket, memory_fd, (DoorPass){.origin_ms = 7, .job_fd = house->job_fd});
    close(memory_fd);
    return true;
}

static int open_house(void **state) {
    static House house;
    Buf error = {0};
    house = (House){.job_fd = -1};
    uv_loop_init(&house.loop);
    house.porter = porter_open(&house.loop, on_call, &house, &error);
    *state = &house;
    return house.porter ? 0 : -1;
}

static int close_house(void **state) {
    House *house = *state;
    porter_close(house->porter);
    ring_reader_free(house->ring);
    close(house->job_fd);
    uv_run(&house->loop, UV_RUN_DEFAULT);
    return uv_loop_close(&house->loop);
}

static pid_t start(Visit *visit, const char *address) {
    pid_t pid = fork();
    if (pid == 0) {
        alarm(DEADLINE_MS / 1000);
        _exit(!visit(address));
    }
    return pid;
}

static void assert_visit_goes_well(House *house, Visit *visit) {
    pid_t pid = start(visit, porter_address(house->porter));
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        uv_run(&house->loop, UV_RUN_NOWAIT);
        poll(NULL, 0, 1);
    }
    porter_catch_up(house->porter);
    assert_int_equal(status, 0);
}

static bool write_job_back(const char *address) {
    Buf error = {0};
    Job job;
    DoorPass pass;
    TraceWriter *writer = door_enter(address, 0, "app.js", &pass, &error);
    if (!writer || pass.origin_ms != 7 || job_read(&job, pass.job_fd) < 0)
        return false;
    trace_intern_bytes(writer, job.options.source, job.options.source_len);
    const JobOptions *got = &job.options;
    return strcmp(got->args[1], "b c") == 0 && !got->args[2] && !got->clicks[0] && !got->schedule;
}

static bool is_turned_away(const char *address) {
    Buf error = {0};
    return !door_enter(address, 0, "late.js", &(DoorPass){0}, &error) && error.len == 0;
}

static void the_first_caller_gets_a_ring_and_its_job(void **state) {
    House *house = *state;
    house->job_fd = job_write(&(JobOptions){.path = "app.js",
                                            .called_as = "loopscope",
                                            .typed_path = "app",
                                            .program = "loopscope",
                                            .source = "a\0b",
                                            .source_len = 3,
                                            .args = (const char *[]){"", "b c", NULL},
                                            .clicks = (const char *[]){NULL}});
    assert_visit_goes_well(house, write_job_back);
    assert_string_equal(house->last_call.text, "app.js");
    const void *bytes = NULL;
    ptrdiff_t len = ring_reader_peek(house->ring, &bytes);
    assert_true(len > 3);
    assert_memory_equal((const char *)bytes + len - 3, "a\0b", 3);
    assert_visit_goes_well(house, is_turned_away);
}

static bool leave_word(const char *address) {
    char text[2 * DOOR_TEXT_BYTES] = {0};
    memset(text, 'x', sizeof text - 1);
    return door_tell(address, (DoorCall){.purpose = DOOR_STARTED, .pid = 42}, text) == 0;
}

static void word_left_by_a_process_that_has_gone_is_heard(void **state) {
    House *house = *state;
    int status = 0;
    waitpid(start(leave_word, porter_address(house->porter)), &status, 0);
    assert_int_equal(status, 0);
    porter_catch_up(house->porter);
    assert_int_equal(house->last_call.pid, 42);
    assert_int_equal(strlen(house->last_call.text), DOOR_TEXT_BYTES - 1);
}

static void a_silent_caller_keeps_nobody_waiting(void **state) {
    House *house = *state;
    int silent = platform_connect(porter_address(house->porter));
    assert_int_equal(write(silent, door_version(), 3), 3);
    assert_visit_goes_well(house, leave_word);
    assert_int_equal(house->call_count, 1);
    close(silent);
}

static bool call_as_another_version(const char *address) {
    char version[DOOR_VERSION_BYTES] = "9.9.9";
    int socket = platform_connect(address);
    return write(socket, version, sizeof version) == sizeof version &&
           recv(socket, version, sizeof version, MSG_WAITALL) == sizeof version &&
           strcmp(version, door_version()) == 0;
}

static void loopscope_refuses_another_version(void **state) {
    House *house = *state;
    assert_visit_goes_well(house, call_as_another_version);
    assert_int_equal(house->call_count, 0);
    assert_string_equal(porter_stranger(house->porter), "9.9.9");
}

static bool names_both_versions(const char *address) {
    Buf error = {0};
    return !door_enter(address, 0, "", &(DoorPass){0}, &error) &&
           strstr(buf_text(&error), "9.9.9") && strstr(error.data, door_version());
}

static void a_producer_refuses_another_version(void **state) {
    (void)state;
    const char version[DOOR_VERSION_BYTES] = "9.9.9";
    PlatformListener door;
    assert_int_equal(platform_listen(&door), 0);
    int listener = door.socket;
    pid_t pid = start(names_both_versions, door.address);
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, DEADLINE_MS), 1);
    int socket = platform_accept(listener);
    assert_int_equal(write(socket, version, sizeof version), sizeof version);
    int status = 0;
    waitpid(pid, &status, 0);
    assert_int_equal(status, 0);
    close(socket);
    platform_stop_listening(&door);
}

static bool cannot_get_in(const char *address) {
    return setuid(NOBODY) == 0 && platform_connect(address) < 0 && errno == EACCES;
}

static void the_door_is_for_one_user(void **state) {
    House *house = *state;
    if (geteuid() != 0)
        skip();
    assert_visit_goes_well(house, cannot_get_in);
    assert_int_equal(house->call_count, 0);
}

static bool leaves_word_from_another_network(const char *address) {
    return unshare(CLONE_NEWNET) < 0 || leave_word(address);
}

static void the_door_is_reached_from_another_network(void **state) {
    House *house = *state;
    assert_visit_goes_well(house, leaves_word_from_another_network);
    if (house->call_count == 0)
        skip();
}

#define AT_HOUSE(test) cmocka_unit_test_setup_teardown(test, open_house, close_house)

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_HOUSE(the_first_caller_gets_a_ring_and_its_job),
        AT_HOUSE(word_left_by_a_process_that_has_gone_is_heard),
        AT_HOUSE(a_silent_caller_keeps_nobody_waiting),
        AT_HOUSE(loopscope_refuses_another_version),
        cmocka_unit_test(a_producer_refuses_another_version),
        AT_HOUSE(the_door_is_for_one_user),
        AT_HOUSE(the_door_is_reached_from_another_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
