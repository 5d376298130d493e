/* File operations: their results, and how many turns of the loop each takes. The counts are those
 * of the requests that Node 24 makes. */
#include "loop/fs.h"

#include "base/mem.h"
#include "io/scene.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    PIECE_BYTES = 512 * 1024
};

typedef struct {
    FsCall call;
    int turns;
    bool done;
} Timed;

static LoopOutcome note_done(void *context, void *data) {
    (void)context;
    ((Timed *)data)->done = true;
    return LOOP_RETURNED;
}

/* An immediate that comes back in each turn, until the request is over. */
static LoopOutcome count_turn(void *context, void *data) {
    const Scene *scene = context;
    Timed *timed = data;
    if (!timed->done) {
        timed->turns++;
        loop_set_immediate(scene->loop, &(LoopOrigin){.kind = KIND_IMMEDIATE},
                           (LoopCallback){.run = count_turn, .data = timed});
    }
    return LOOP_RETURNED;
}

static LoopOutcome start_request(void *context, void *data) {
    const Scene *scene = context;
    fs_request(scene->loop, &(LoopOrigin){.kind = KIND_FS},
               (LoopCallback){.run = note_done, .data = data});
    return count_turn(context, data);
}

static FsCall call_on(const char *operation, const char *path) {
    return (FsCall){.operation = fs_operation(operation),
                    .path = path ? mem_strdup(path) : NULL,
                    .position = -1,
                    .mode = S_IRWXU};
}

static FsCall write_call(const char *path, size_t len) {
    FsCall call = call_on("writeFile", path);
    call.flags = O_WRONLY | O_CREAT;
    for (size_t i = 0; i < len; i++)
        buf_putc(&call.bytes, (char)('a' + i % 26));
    return call;
}

static int64_t run_now(FsCall call) {
    fs_run(&call);
    int64_t result = call.result;
    fs_call_done(&call);
    return result;
}

/* The caller finishes the call that comes back. */
static FsCall expect_trips(Scene *scene, FsCall call, int trips) {
    Timed timed = {.call = call};
    scene_run(scene, start_request, &timed);
    assert_true(timed.done);
    assert_int_equal(timed.turns, trips);
    return timed.call;
}

static void expect_read(Scene *scene, size_t len, int trips) {
    FsCall written = write_call("file", len);
    fs_run(&written);
    FsCall call = expect_trips(scene, call_on("readFile", "file"), trips);
    assert_int_equal(call.bytes.len, len);
    assert_string_equal(buf_text(&call.bytes), buf_text(&written.bytes));
    fs_call_done(&call);
    fs_call_done(&written);
}

static void a_small_file_takes_four_trips(void **state) {
    expect_read(*state, 5, 4);
}

static void an_empty_file_takes_four_trips(void **state) {
    expect_read(*state, 0, 4);
}

static void each_further_piece_takes_another(void **state) {
    expect_read(*state, 2 * (size_t)PIECE_BYTES + 1, 6);
}

static void a_missing_file_takes_one(void **state) {
    FsCall call = expect_trips(*state, call_on("readFile", "missing"), 1);
    assert_int_equal(call.result, UV_ENOENT);
    assert_string_equal(call.syscall, "open");
    fs_call_done(&call);
}

static void a_failed_read_still_closes(void **state) {
    FsCall call = expect_trips(*state, call_on("readFile", "."), 4);
    assert_int_equal(call.result, UV_EISDIR);
    assert_string_equal(call.syscall, "read");
    assert_int_equal(close(call.fd), -1);
    fs_call_done(&call);
}

static void a_descriptor_is_left_open(void **state) {
    run_now(write_call("file", 3));
    FsCall call = call_on("readFile", NULL);
    call.fd = (uv_file)run_now(call_on("open", "file"));
    call = expect_trips(*state, call, 2);
    assert_string_equal(buf_text(&call.bytes), "abc");
    assert_int_equal(close(call.fd), 0);
    fs_call_done(&call);
}

static void a_write_takes_three_trips_at_any_size(void **state) {
    FsCall call = expect_trips(*state, write_call("file", 2 * (size_t)PIECE_BYTES + 1), 3);
    fs_call_done(&call);
}

static void a_write_in_pieces_takes_one_for_each(void **state) {
    FsCall call = write_call("file", 7);
    call.length = 3;
    call = expect_trips(*state, call, 5);
    Buf saved = {0};
    assert_int_equal(buf_read_file(&saved, "file", PIECE_BYTES), 0);
    assert_string_equal(buf_text(&saved), "abcdefg");
    buf_done(&saved);
    fs_call_done(&call);
}

static void parents_are_made_by_climbing_and_descending(void **state) {
    FsCall call = expect_trips(*state, call_on("mkdirRecursive", "a/b/c/"), 5);
    assert_string_equal(buf_text(&call.bytes), "a");
    assert_int_equal(access("a/b/c", F_OK), 0);
    fs_call_done(&call);
    assert_true(run_now(call_on("mkdirRecursive", "a//b")) >= 0);
}

static void parents_are_not_made_over_files(void **state) {
    (void)state;
    run_now(write_call("file", 0));
    assert_int_equal(symlink("nowhere", "dangling"), 0);
    assert_int_equal(run_now(call_on("mkdirRecursive", "file")), UV_EEXIST);
    assert_int_equal(run_now(call_on("mkdirRecursive", "file/below")), UV_ENOTDIR);
    assert_true(run_now(call_on("mkdirRecursive", "dangling/below")) < 0);
}

static void removing_a_tree_follows_no_link(void **state) {
    (void)state;
    run_now(call_on("mkdirRecursive", "tree/branch"));
    run_now(call_on("mkdir", "kept"));
    run_now(write_call("kept/file", 1));
    assert_int_equal(symlink("../kept", "tree/link"), 0);
    assert_int_equal(run_now(call_on("rmRecursive", "tree")), 0);
    assert_int_equal(access("tree", F_OK), -1);
    assert_int_equal(access("kept/file", F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_small_file_takes_four_trips),
        SCENE_TEST(an_empty_file_takes_four_trips),
        SCENE_TEST(each_further_piece_takes_another),
        SCENE_TEST(a_missing_file_takes_one),
        SCENE_TEST(a_failed_read_still_closes),
        SCENE_TEST(a_descriptor_is_left_open),
        SCENE_TEST(a_write_takes_three_trips_at_any_size),
        SCENE_TEST(a_write_in_pieces_takes_one_for_each),
        SCENE_TEST(parents_are_made_by_climbing_and_descending),
        SCENE_TEST(parents_are_not_made_over_files),
        SCENE_TEST(removing_a_tree_follows_no_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
