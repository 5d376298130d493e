#include "loop/fs.h"

#include "base/mem.h"
#include "loop/fs_steps.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_TRIPS = 4
};

typedef struct {
    const char *syscall;
    FsStep *run;
} Trip;

struct FsOperation {
    const char *name;
    Trip trips[MAX_TRIPS + 1]; /* ended by an empty one */
};

// clang-format off
#define OPEN {"open", fs_step_open}
#define CLOSE {"close", fs_step_close}
#define LSTAT {"lstat", fs_step_lstat}

static const FsOperation OPERATIONS[] = {
    {"readFile",       {OPEN, {"fstat", fs_step_stat}, {"read", fs_step_read_all}, CLOSE}},
    {"writeFile",      {OPEN, {"write", fs_step_write_all}, CLOSE}},
    {"writeFileFlush", {OPEN, {"write", fs_step_write_all}, {"fsync", fs_step_fsync}, CLOSE}},
    {"truncate",       {OPEN, {"ftruncate", fs_step_truncate}, CLOSE}},
    /* Node looks once to check the options, and again to choose how to remove. */
    {"rm",             {LSTAT, LSTAT, {"unlink", fs_step_remove_file}}},
    {"rmRecursive",    {LSTAT, LSTAT, {"rm", fs_step_remove_tree}}},
    /* The callback form of rmdir looks at a link, and the promise form through it. */
    {"rmdirRecursive", {LSTAT, {"rmdir", fs_step_rmdir_tree}}},
    {"rmdirFollowing", {{"stat", fs_step_stat}, {"rmdir", fs_step_rmdir_tree}}},
    {"mkdirRecursive", {{"mkdir", fs_step_mkdir_parents}}},
    {"access",         {{"access", fs_step_access}}},
    {"chmod",          {{"chmod", fs_step_chmod}}},
    {"close",          {CLOSE}},
    {"copyFile",       {{"copyfile", fs_step_copy}}},
    {"fchmod",         {{"fchmod", fs_step_chmod}}},
    {"fdatasync",      {{"fdatasync", fs_step_fdatasync}}},
    {"fstat",          {{"fstat", fs_step_stat}}},
    {"fsync",          {{"fsync", fs_step_fsync}}},
    {"ftruncate",      {{"ftruncate", fs_step_truncate}}},
    {"futimes",        {{"futime", fs_step_utimes}}},
    {"link",           {{"link", fs_step_link}}},
    {"lstat",          {LSTAT}},
    {"mkdir",          {{"mkdir", fs_step_mkdir}}},
    {"mkdtemp",        {{"mkdtemp", fs_step_mkdtemp}}},
    {"open",           {OPEN}},
    {"read",           {{"read", fs_step_read}}},
    {"readdir",        {{"scandir", fs_step_scandir}}},
    {"readlink",       {{"readlink", fs_step_readlink}}},
    {"realpath",       {{"realpath", fs_step_realpath}}},
    {"rename",         {{"rename", fs_step_rename}}},
    {"rmdir",          {{"rmdir", fs_step_rmdir}}},
    {"stat",           {{"stat", fs_step_stat}}},
    {"symlink",        {{"symlink", fs_step_symlink}}},
    {"unlink",         {{"unlink", fs_step_unlink}}},
    {"utimes",         {{"utime", fs_step_utimes}}},
    {"write",          {{"write", fs_step_write}}},
};
// clang-format on

const FsOperation *fs_operation(const char *name) {
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
        if (strcmp(OPERATIONS[i].name, name) == 0)
            return &OPERATIONS[i];
    }
    return NULL;
}

/* A step that is not listed counts as a change, so that a new one errs on the safe side. */
static bool only_looks(FsStep *step, const FsCall *call) {
    static FsStep *const harmless[] = {fs_step_access,   fs_step_close,    fs_step_fdatasync,
                                       fs_step_fsync,    fs_step_lstat,    fs_step_read,
                                       fs_step_read_all, fs_step_readlink, fs_step_stat,
                                       fs_step_realpath, fs_step_scandir};
    if (step == fs_step_open)
        return !call->path || !(call->flags & (UV_FS_O_CREAT | UV_FS_O_TRUNC));
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (step == harmless[i])
            return true;
    }
    return false;
}

bool fs_changes_files(const FsCall *call) {
    for (const Trip *trip = call->operation->trips; trip->run; trip++) {
        if (!only_looks(trip->run, call))
            return true;
    }
    return false;
}

bool fs_takes_input(const FsCall *call) {
    FsStep *first = call->operation->trips[0].run;
    struct stat status;
    if (first != fs_step_open && first != fs_step_read)
        return false;
    if (!call->path)
        return call->fd == STDIN_FILENO;
    return stat(call->path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
}

/* A descriptor of the caller's is neither opened nor closed along the way, and after a failure all
 * that is left to do is to close one of ours. */
static bool is_needed(const FsCall *call, const Trip *trip) {
    if (trip->run == fs_step_open)
        return call->path != NULL;
    if (trip->run == fs_step_close && call->step > 0)
        return call->opened;
    if (trip->run == fs_step_write_all && call->length > 0 && call->bytes.len == 0 && call->path)
        return false; /* written in pieces, of which there are none */
    return call->result >= 0;
}

/* Moves on to the next trip that is needed, if there is one. */
static bool find_trip(void *data) {
    FsCall *call = data;
    const Trip *trips = call->operation->trips;
    for (; trips[call->step].run; call->step++) {
        const Trip *trip = &trips[call->step];
        bool heeds_abort = trip->run == fs_step_read_all || trip->run == fs_step_write_all;
        if (heeds_abort && call->result >= 0 && call->is_aborted && call->is_aborted(call)) {
            call->result = UV_ECANCELED;
            call->syscall = trip->syscall;
        }
        if (is_needed(call, trip))
            break;
    }
    return trips[call->step].run != NULL;
}

static void make_trip(void *data) {
    FsCall *call = data;
    const Trip *trip = &call->operation->trips[call->step];
    uv_fs_t request = {0};
    call->repeat = false;
    int64_t result = trip->run(call, &request);
    uv_fs_req_cleanup(&request);
    if (call->result >= 0) {
        call->result = result;
        call->syscall = trip->syscall;
    }
    if (!call->repeat)
        call->step++;
}

void fs_run(FsCall *call) {
    while (find_trip(call))
        make_trip(call);
}

TraceTask fs_request(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    find_trip(callback.data);
    return loop_request(loop, origin, callback, (LoopWork){make_trip, find_trip});
}

void fs_call_done(FsCall *call) {
    for (size_t i = 0; i < call->entry_count; i++)
        free(call->entries[i].name);
    free(call->entries);
    free(call->path);
    free(call->dest);
    buf_done(&call->bytes);
}
