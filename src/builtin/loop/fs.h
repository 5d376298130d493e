/* File operations, each made of as many trips to the thread pool as it takes in Node.
 *
 * Reading a small file, for one, is open, fstat, read and close: four trips, and so four turns of
 * the loop. Errors are libuv's negative codes. */
#pragma once

#include "loop/io.h"

typedef struct FsOperation FsOperation;

typedef struct {
    char *name;
    uv_dirent_type_t type;
} FsEntry;

/* One use of an operation. Start from zeroes and fill in what the operation needs; the call owns
 * its strings and bytes until fs_call_done(). */
typedef struct FsCall {
    const FsOperation *operation;
    char *path; /* NULL to work on `fd`: then a whole-file operation neither opens nor closes */
    char *dest; /* the second path of rename, copyFile, link and symlink */
    uv_file fd;
    int flags; /* of open or copyFile */
    int mode;
    int64_t position; /* -1 for the file's own */
    int64_t length;   /* to read, or to truncate to; for writeFile, if set, the most in one trip */
    double atime_s;
    double mtime_s;
    Buf bytes; /* what to write; afterwards what was read, or the path that was asked for */
    /* Optional. Asked on the loop's thread before each read or write of a whole file, which ends
     * with UV_ECANCELED on a yes. */
    bool (*is_aborted)(const struct FsCall *call);

    int64_t result;      /* an error, a descriptor or a count */
    const char *syscall; /* the one that failed, by Node's name for it */
    uv_stat_t stat;
    FsEntry *entries;
    size_t entry_count;

    /* Private: how far the operation has come. */
    size_t step;
    size_t cursor;
    bool repeat;
    bool opened;
} FsCall;

/* By the name that Node's fs module has for it, or that of a variant in fs.c, such as
 * "rmRecursive". Returns NULL for any other name. */
const FsOperation *fs_operation(const char *name);

/* Whether it may leave any file or folder other than it was. */
bool fs_changes_files(const FsCall *call);
/* Whether it opens or reads what can be read only once: standard input, or a pipe. */
bool fs_takes_input(const FsCall *call);

/* Makes every trip here and now, blocking. */
void fs_run(FsCall *call);
/* Makes them on the thread pool, then runs `callback` in the poll phase. Its `data` must point to
 * the FsCall, which may be the first member of something larger. */
TraceTask fs_request(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
void fs_call_done(FsCall *call);
