/* libuv's file functions block when they are given no callback, and then need no loop. */
#include "loop/fs_steps.h"

#include "base/mem.h"
#include "base/scan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Node's sizes, which decide how many trips a file takes. */
enum {
    SIZED_READ_BYTES = 512 * 1024,
    UNSIZED_READ_BYTES = 64 * 1024,
};
/* Node refuses to read more into one buffer. */
static const uint64_t MAX_FILE_BYTES = INT32_MAX;

int64_t fs_step_open(FsCall *call, uv_fs_t *request) {
    int fd = uv_fs_open(NULL, request, call->path, call->flags, call->mode, NULL);
    call->opened = fd >= 0;
    call->fd = fd;
    return fd;
}

int64_t fs_step_close(FsCall *call, uv_fs_t *request) {
    call->opened = false;
    return uv_fs_close(NULL, request, call->fd, NULL);
}

static int read_more(FsCall *call, uv_fs_t *request, size_t len) {
    uv_buf_t room = uv_buf_init(mem_alloc(len + 1, 1), (unsigned)len);
    int count = uv_fs_read(NULL, request, call->fd, &room, 1, call->position, NULL);
    if (count > 0)
        buf_add(&call->bytes, room.base, (size_t)count);
    free(room.base);
    return count;
}

int64_t fs_step_read(FsCall *call, uv_fs_t *request) {
    return read_more(call, request, (size_t)call->length);
}

int64_t fs_step_read_all(FsCall *call, uv_fs_t *request) {
    uint64_t size = S_ISREG(call->stat.st_mode) ? call->stat.st_size : 0;
    if (size > MAX_FILE_BYTES || call->bytes.len > MAX_FILE_BYTES)
        return UV_EFBIG;
    size_t len = size == 0 ? UNSIZED_READ_BYTES : size - call->bytes.len;
    int count = read_more(call, request, len < SIZED_READ_BYTES ? len : SIZED_READ_BYTES);
    call->repeat = count > 0 && call->bytes.len != size;
    return count;
}

int64_t fs_step_write(FsCall *call, uv_fs_t *request) {
    char *start = (char *)buf_text(&call->bytes) + call->cursor;
    size_t len = call->bytes.len - call->cursor;
    if (call->length > 0 && len > (size_t)call->length)
        len = (size_t)call->length;
    uv_buf_t piece = uv_buf_init(start, (unsigned)len);
    return uv_fs_write(NULL, request, call->fd, &piece, 1, call->position, NULL);
}

int64_t fs_step_write_all(FsCall *call, uv_fs_t *request) {
    int64_t count = fs_step_write(call, request);
    if (count > 0) {
        call->cursor += (size_t)count;
        call->repeat = call->cursor < call->bytes.len;
    }
    return count;
}

int64_t fs_step_fsync(FsCall *call, uv_fs_t *request) {
    return uv_fs_fsync(NULL, request, call->fd, NULL);
}

int64_t fs_step_fdatasync(FsCall *call, uv_fs_t *request) {
    return uv_fs_fdatasync(NULL, request, call->fd, NULL);
}

int64_t fs_step_truncate(FsCall *call, uv_fs_t *request) {
    return uv_fs_ftruncate(NULL, request, call->fd, call->length, NULL);
}

static int keep_stat(FsCall *call, const uv_fs_t *request, int result) {
    if (result == 0)
        call->stat = request->statbuf;
    return result;
}

int64_t fs_step_stat(FsCall *call, uv_fs_t *request) {
    return keep_stat(call, request,
                     call->path && !call->opened ? uv_fs_stat(NULL, request, call->path, NULL)
                                                 : uv_fs_fstat(NULL, request, call->fd, NULL));
}

int64_t fs_step_lstat(FsCall *call, uv_fs_t *request) {
    return keep_stat(call, request, uv_fs_lstat(NULL, request, call->path, NULL));
}

int64_t fs_step_chmod(FsCall *call, uv_fs_t *request) {
    return call->path ? uv_fs_chmod(NULL, request, call->path, call->mode, NULL)
                      : uv_fs_fchmod(NULL, request, call->fd, call->mode, NULL);
}

int64_t fs_step_utimes(FsCall *call, uv_fs_t *request) {
    return call->path ? uv_fs_utime(NULL, request, call->path, call->atime_s, call->mtime_s, NULL)
                      : uv_fs_futime(NULL, request, call->fd, call->atime_s, call->mtime_s, NULL);
}

int64_t fs_step_access(FsCall *call, uv_fs_t *request) {
    return uv_fs_access(NULL, request, call->path, call->mode, NULL);
}

int64_t fs_step_readlink(FsCall *call, uv_fs_t *request) {
    int result = uv_fs_readlink(NULL, request, call->path, NULL);
    if (result == 0)
        buf_puts(&call->bytes, request->ptr);
    return result;
}

int64_t fs_step_realpath(FsCall *call, uv_fs_t *request) {
    int result = uv_fs_realpath(NULL, request, call->path, NULL);
    if (result == 0)
        buf_puts(&call->bytes, request->ptr);
    return result;
}

int64_t fs_step_rename(FsCall *call, uv_fs_t *request) {
    return uv_fs_rename(NULL, request, call->path, call->dest, NULL);
}

int64_t fs_step_copy(FsCall *call, uv_fs_t *request) {
    return uv_fs_copyfile(NULL, request, call->path, call->dest, call->flags, NULL);
}

int64_t fs_step_link(FsCall *call, uv_fs_t *request) {
    return uv_fs_link(NULL, request, call->path, call->dest, NULL);
}

int64_t fs_step_symlink(FsCall *call, uv_fs_t *request) {
    return uv_fs_symlink(NULL, request, call->path, call->dest, 0, NULL);
}

int64_t fs_step_unlink(FsCall *call, uv_fs_t *request) {
    return uv_fs_unlink(NULL, request, call->path, NULL);
}

int64_t fs_step_scandir(FsCall *call, uv_fs_t *request) {
    int count = uv_fs_scandir(NULL, request, call->path, 0, NULL);
    if (count <= 0)
        return count;
    call->entries = mem_alloc((size_t)count, sizeof *call->entries);
    for (uv_dirent_t entry; uv_fs_scandir_next(request, &entry) == 0;)
        call->entries[call->entry_count++] = (FsEntry){mem_strdup(entry.name), entry.type};
    return count;
}

int64_t fs_step_mkdir(FsCall *call, uv_fs_t *request) {
    return uv_fs_mkdir(NULL, request, call->path, call->mode, NULL);
}

/* The length of the parent of the first `len` bytes of `path`; 0 if it names none. */
static size_t parent_len(const char *path, size_t len) {
    while (len > 0 && path[len - 1] == '/')
        len--;
    const char *slash = scan_last(path, '/', len);
    return slash ? (size_t)(slash - path) : 0;
}

/* Climbs while a parent is missing, then comes down again, making each directory. `cursor` is how
 * many bytes are cut off the path for the next try. */
int64_t fs_step_mkdir_parents(FsCall *call, uv_fs_t *request) {
    size_t full_len = strlen(call->path);
    size_t len = full_len - call->cursor;
    char *prefix = mem_dup(call->path, len);
    int result = uv_fs_mkdir(NULL, request, prefix, call->mode, NULL);
    struct stat existing;
    if (result == 0 && call->bytes.len == 0)
        buf_puts(&call->bytes, prefix);
    else if (result == UV_EEXIST && stat(prefix, &existing) == 0 && S_ISDIR(existing.st_mode))
        result = 0;
    free(prefix);

    /* Once on the way down, a missing parent is an error: climbing again might never end. */
    bool descending = call->result > 0;
    if (result == UV_ENOENT && !descending && parent_len(call->path, len) > 0) {
        call->cursor = full_len - parent_len(call->path, len);
        call->repeat = true;
        return 0;
    }
    if (result < 0)
        return result;
    len += strspn(call->path + len, "/");
    call->repeat = len < full_len;
    call->cursor = full_len - len - strcspn(call->path + len, "/");
    return 1;
}

int64_t fs_step_mkdtemp(FsCall *call, uv_fs_t *request) {
    int result = uv_fs_mkdtemp(NULL, request, call->path, NULL);
    if (result == 0)
        buf_puts(&call->bytes, request->path);
    return result;
}

int64_t fs_step_rmdir(FsCall *call, uv_fs_t *request) {
    return uv_fs_rmdir(NULL, request, call->path, NULL);
}

static int remove_tree(const char *path);

static int remove_children(const char *path) {
    uv_fs_t request = {0};
    int result = uv_fs_scandir(NULL, &request, path, 0, NULL);
    for (uv_dirent_t entry; result >= 0 && uv_fs_scandir_next(&request, &entry) == 0;) {
        Buf child = {0};
        buf_printf(&child, "%s/%s", path, entry.name);
        result = remove_tree(child.data);
        buf_done(&child);
    }
    uv_fs_req_cleanup(&request);
    return result;
}

static int outcome_of_removal(int status) {
    return status == 0 || errno == ENOENT ? 0 : uv_translate_sys_error(errno);
}

/* As in Node, a directory is emptied only once the system has said that its contents are what keeps
 * it from going. That spares what is in "dir/.", in "link/" and in a mount point. PATH_MAX bounds
 * the depth. */
static int remove_tree(const char *path) {
    struct stat found;
    if (lstat(path, &found) < 0 || !S_ISDIR(found.st_mode))
        return outcome_of_removal(unlink(path));
    int result = outcome_of_removal(rmdir(path));
    if (result != UV_ENOTEMPTY && result != UV_EEXIST && result != UV_EPERM)
        return result == UV_ENOTDIR ? 0 : result;
    result = remove_children(path);
    return result < 0 && result != UV_ENOENT ? result : outcome_of_removal(rmdir(path));
}

int64_t fs_step_remove_tree(FsCall *call, uv_fs_t *request) {
    (void)request;
    return remove_tree(call->path);
}

int64_t fs_step_remove_file(FsCall *call, uv_fs_t *request) {
    return S_ISDIR(call->stat.st_mode) ? UV_EISDIR : fs_step_unlink(call, request);
}

int64_t fs_step_rmdir_tree(FsCall *call, uv_fs_t *request) {
    return S_ISDIR(call->stat.st_mode) ? remove_tree(call->path) : fs_step_rmdir(call, request);
}
