#include "storage/save.h"
#include "storage/spool.h"

#include "support/test.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each test runs in a folder of its own, and fails if it leaves anything there but "file". */
static int enter_scratch(void **state) {
    char *folder = strdup("/tmp/loopscope-test-XXXXXX");
    *state = folder;
    return mkdtemp(folder) && setenv("TMPDIR", folder, 1) == 0 ? chdir(folder) : -1;
}

static int leave_scratch(void **state) {
    unlink("file");
    int status = rmdir(*state);
    free(*state);
    return status;
}

static void limit_file_size(rlim_t bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}

static int save_repeated(const char *path, const char *text, int times, Buf *error) {
    Save save;
    if (save_begin(&save, path, error) < 0)
        return -1;
    for (int i = 0; i < times; i++)
        fputs(text, save.stream);
    return save_commit(&save, error);
}

static void expect_file(const char *expected) {
    Buf text = {0};
    assert_int_equal(buf_read_file(&text, "file", 100), 0);
    assert_string_equal(buf_text(&text), expected);
    buf_done(&text);
}

static void spool_items_survive_the_move_to_disk(void **state) {
    (void)state;
    const uint64_t count = 2000000;
    Spool spool;
    spool_init(&spool);
    const uint64_t *first = spool.data;
    for (uint64_t i = 0; i < count; i++)
        *(uint64_t *)spool_grow(&spool, sizeof i) = i;
    assert_true(spool.fd >= 0);
    uint64_t intact = 0;
    while (intact < count && first[intact] == intact)
        intact++;
    assert_int_equal(intact, count);
    spool_done(&spool);
}

static void spool_reports_a_full_disk(void **state) {
    (void)state;
    Spool spool;
    spool_init(&spool);
    limit_file_size(1 << 20);
    void *grown = spool_grow(&spool, 8 << 20);
    int cause = errno;
    limit_file_size(0);
    assert_null(grown);
    assert_int_equal(cause, EFBIG);
    assert_int_equal(spool.len_bytes, 0);
    assert_non_null(spool_grow(&spool, 8 << 20));
    spool_done(&spool);
}

static void failed_save_keeps_the_old_file(void **state) {
    (void)state;
    Buf error = {0};
    assert_int_equal(save_repeated("file", "old", 1, &error), 0);
    limit_file_size(1 << 20);
    int status = save_repeated("file", "new", 1 << 20, &error);
    limit_file_size(0);
    assert_int_equal(status, -1);
    assert_non_null(strstr(buf_text(&error), "File too large"));
    expect_file("old");
    buf_done(&error);
}

static void save_keeps_links_and_permissions(void **state) {
    (void)state;
    Buf error = {0};
    struct stat status;
    assert_int_equal(save_repeated("file", "old", 1, &error), 0);
    assert_int_equal(chmod("file", 0600), 0);
    assert_int_equal(symlink("file", "link"), 0);
    assert_int_equal(save_repeated("link", "new", 1, &error), 0);
    assert_int_equal(unlink("link"), 0);
    expect_file("new");
    assert_int_equal(stat("file", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void save_follows_links_to_a_file_yet_to_be_made(void **state) {
    (void)state;
    Buf error = {0};
    assert_int_equal(mkdir("below", 0700), 0);
    assert_int_equal(symlink("second", "below/first"), 0);
    assert_int_equal(symlink("../file", "below/second"), 0);
    assert_int_equal(save_repeated("below/first", "new", 1, &error), 0);
    expect_file("new");
    assert_int_equal(unlink("below/first") | unlink("below/second") | rmdir("below"), 0);
}

static void save_refuses_a_circle_of_links(void **state) {
    (void)state;
    Buf error = {0};
    Save save;
    assert_int_equal(symlink("file", "file"), 0);
    assert_int_equal(save_begin(&save, "file", &error), -1);
    assert_non_null(strstr(buf_text(&error), strerror(ELOOP)));
    buf_done(&error);
}

/* As /dev/stdout is, where the output is captured in a temporary file. */
static void save_writes_into_a_nameless_file(void **state) {
    (void)state;
    Buf error = {0};
    FILE *nameless = tmpfile();
    char path[32], text[8] = "";
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(nameless));
    assert_int_equal(save_repeated(path, "new", 1, &error), 0);
    assert_int_equal(pread(fileno(nameless), text, sizeof text - 1, 0), 3);
    assert_string_equal(text, "new");
    fclose(nameless);
}

int main(void) {
#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(spool_items_survive_the_move_to_disk),
        IN_SCRATCH(spool_reports_a_full_disk),
        IN_SCRATCH(failed_save_keeps_the_old_file),
        IN_SCRATCH(save_keeps_links_and_permissions),
        IN_SCRATCH(save_follows_links_to_a_file_yet_to_be_made),
        IN_SCRATCH(save_refuses_a_circle_of_links),
        IN_SCRATCH(save_writes_into_a_nameless_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
