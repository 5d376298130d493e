#include "storage/save.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int fail(Save *save, Buf *error) {
    lang_add(error, _("cannot write {file}: {reason}"), {"file", save->path},
             {"reason", strerror(errno)});
    save_abandon(save);
    return -1;
}

static char *name_temporary(const char *path) {
    Buf name = {0};
    buf_printf(&name, "%s.%d.part", path, (int)getpid());
    return buf_take(&name);
}

/* The new file has no name until it is whole, so that not even a kill leaves a part behind. */
static int open_replacement(Save *save) {
    char *copy = mem_strdup(save->path);
    int fd = platform_open_nameless(dirname(copy));
    free(copy);
    if (fd >= 0 || errno != EOPNOTSUPP)
        return fd;
    /* Network and FAT file systems have no such files. */
    save->temporary_path = name_temporary(save->path);
    return open(save->temporary_path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

/* Where the links at `path` lead. Unlike realpath(), it needs no file to be there yet. */
static char *follow_links(const char *path) {
    Buf end = {0};
    buf_puts(&end, path);
    char target[PATH_MAX];
    for (ssize_t len; (len = readlink(end.data, target, sizeof target)) > 0;) {
        const char *slash = target[0] == '/' ? NULL : strrchr(end.data, '/');
        buf_truncate(&end, slash ? (size_t)(slash + 1 - end.data) : 0);
        buf_add(&end, target, (size_t)len);
    }
    return buf_take(&end);
}

int save_begin(Save *save, const char *path, Buf *error) {
    *save = (Save){.path = mem_strdup(path)};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return fail(save, error);
    char *target = follow_links(path);
    save->in_place = exists && (!S_ISREG(old.st_mode) || access(target, F_OK) < 0);
    if (save->in_place) {
        free(target);
    } else {
        free(save->path);
        save->path = target;
    }
    bool replaces = exists && !save->in_place;
    if (replaces && access(path, W_OK) < 0)
        return fail(save, error);

    int fd = save->in_place ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : open_replacement(save);
    if (fd < 0)
        return fail(save, error);
    if (replaces)
        fchmod(fd, old.st_mode & ACCESSPERMS);
    save->stream = mem_check(fdopen(fd, "w"));
    return 0;
}

static int replace(Save *save) {
    int fd = fileno(save->stream);
    if (fsync(fd) < 0)
        return -1;
    if (!save->temporary_path) {
        save->temporary_path = name_temporary(save->path);
        if (platform_name_file(fd, save->temporary_path) < 0)
            return -1;
    }
    return rename(save->temporary_path, save->path);
}

int save_commit(Save *save, Buf *error) {
    if (fflush(save->stream) != 0 || ferror(save->stream) || (!save->in_place && replace(save) < 0))
        return fail(save, error);
    free(save->temporary_path);
    save->temporary_path = NULL;
    save_abandon(save);
    return 0;
}

void save_abandon(Save *save) {
    if (save->stream)
        fclose(save->stream);
    if (save->temporary_path)
        unlink(save->temporary_path);
    free(save->temporary_path);
    free(save->path);
    *save = (Save){0};
}
