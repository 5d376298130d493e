/* What platform.h promises on every system. */
#include "support/test.h"

#include "platform/platform.h"
#include "platform/wakeup.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEADLINE_S = 120
};

static void shared_memory_is_nameless_and_of_the_exact_size(void **state) {
    (void)state;
    const size_t len_bytes = 100003;
    int fd = platform_shared_memory(len_bytes);
    struct stat status;
    assert_int_equal(fstat(fd, &status), 0);
    assert_int_equal(status.st_size, len_bytes);
    assert_int_equal(status.st_nlink, 0);
    assert_int_equal(fcntl(fd, F_GETFD), FD_CLOEXEC);
    char *written = mmap(NULL, len_bytes, PROT_WRITE, MAP_SHARED, fd, 0);
    char *seen = mmap(NULL, len_bytes, PROT_READ, MAP_SHARED, fd, 0);
    written[len_bytes - 1] = 'x';
    assert_memory_equal(seen + len_bytes - 2, "\0x", 2);
    close(fd);
}

static void a_listener_is_reached_until_it_stops(void **state) {
    (void)state;
    PlatformListener listener;
    assert_int_equal(platform_listen(&listener), 0);
    assert_int_equal(platform_accept(listener.socket), -1);
    assert_int_equal(errno, EAGAIN);

    int caller = platform_connect(listener.address);
    int callee = platform_accept(listener.socket);
    char byte = 0;
    assert_int_equal(read(callee, &byte, 1), -1);
    assert_int_equal(write(caller, "x", 1), 1);
    assert_int_equal(read(callee, &byte, 1), 1);
    assert_int_equal(fcntl(caller, F_GETFL) & O_NONBLOCK, 0);
    assert_int_equal(fcntl(caller, F_GETFD) & fcntl(callee, F_GETFD), FD_CLOEXEC);

    platform_stop_listening(&listener);
    platform_stop_listening(&listener);
    assert_int_equal(access(listener.address, F_OK), -1);
    close(caller);
    close(callee);
}

static void a_group_lives_as_long_as_its_lifeline(void **state) {
    (void)state;
    int lifeline[2];
    assert_int_equal(pipe(lifeline), 0);
    fcntl(lifeline[1], F_SETFD, FD_CLOEXEC);
    pid_t child = fork();
    if (child == 0) {
        close(lifeline[1]);
        sleep(DEADLINE_S);
        _exit(0);
    }
    assert_int_equal(setpgid(child, child), 0);
    platform_arm_lifeline(lifeline[0], child);
    close(lifeline[0]);
    int status = 0;
    usleep(50000);
    assert_int_equal(waitpid(child, &status, WNOHANG), 0);
    close(lifeline[1]);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_string_equal(platform_signal_name(WTERMSIG(status)), "KILL");
}

static void a_sleep_is_never_overlooked(void **state) {
    (void)state;
    PlatformThreadTimes before = platform_thread_times(-1);
    usleep(20000);
    assert_true(platform_thread_times(-1).sleeps > before.sleeps);
}

static void other_processes_are_seen_or_refused(void **state) {
    (void)state;
    Buf words = {0};
    int status = platform_read_arguments(getpid(), &words);
    assert_true(PLATFORM_SEES_PROCESSES ? status == 0 && words.len
                                        : status < 0 && errno == ENOTSUP);
    buf_done(&words);
}

static void *post(void *wakeup) {
    wakeup_post(wakeup);
    return NULL;
}

static void a_wait_ends_with_a_post_or_its_time(void **state) {
    (void)state;
    Wakeup wakeup;
    wakeup_init(&wakeup);
    pthread_t thread;
    pthread_create(&thread, NULL, post, &wakeup);
    wakeup_wait(&wakeup, WAKEUP_FOREVER);
    pthread_join(thread, NULL);

    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    wakeup_wait(&wakeup, 20000);
    clock_gettime(CLOCK_MONOTONIC, &end);
    assert_true((end.tv_sec - start.tv_sec) * 1000000 + (end.tv_nsec - start.tv_nsec) / 1000 >=
                19000);
    wakeup_done(&wakeup);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_memory_is_nameless_and_of_the_exact_size),
        cmocka_unit_test(a_listener_is_reached_until_it_stops),
        cmocka_unit_test(a_group_lives_as_long_as_its_lifeline),
        cmocka_unit_test(a_sleep_is_never_overlooked),
        cmocka_unit_test(other_processes_are_seen_or_refused),
        cmocka_unit_test(a_wait_ends_with_a_post_or_its_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
