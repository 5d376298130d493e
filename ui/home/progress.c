#include "ui/home/progress.h"

#include "base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_BYTES = 1 << 20 /* ten thousand lessons */
};

/* Only a plain file will do: opening a pipe or reading a device could take for ever. */
static int open_file(const Progress *progress, int flags) {
    int fd = open(buf_text(&progress->path), flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0600);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)))
        return fd;
    close(fd);
    return -1;
}

void progress_init(Progress *progress) {
    *progress = (Progress){0};
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    /* The XDG specification has a relative path ignored. */
    if (state && *state == '/')
        buf_printf(&progress->path, "%s/loopscope/finished", state);
    else if (home && *home == '/')
        buf_printf(&progress->path, "%s/.local/state/loopscope/finished", home);
    buf_putc(&progress->lines, '\n');
    int fd = open_file(progress, O_RDONLY);
    if (fd < 0)
        return;
    buf_read_fd(&progress->lines, fd, MAX_BYTES);
    close(fd);
}

void progress_done(Progress *progress) {
    buf_done(&progress->path);
    buf_done(&progress->lines);
}

static Buf line_for(const char *lesson) {
    Buf line = {0};
    buf_putc(&line, '\n');
    text_add_safe(&line, lesson, strlen(lesson));
    buf_putc(&line, '\n');
    return line;
}

bool progress_has(const Progress *progress, const char *lesson) {
    Buf line = line_for(lesson);
    bool has_it = memmem(progress->lines.data, progress->lines.len, line.data, line.len) != NULL;
    buf_done(&line);
    return has_it;
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static void append(Progress *progress, const char *text, size_t len) {
    buf_add(&progress->lines, text, len);
    if (progress->path.len == 0)
        return;
    make_folders(progress->path.data);
    int fd = open_file(progress, O_WRONLY | O_APPEND | O_CREAT);
    if (fd < 0)
        return;
    if (write(fd, text, len) < 0)
        buf_truncate(&progress->path, 0);
    close(fd);
}

void progress_add(Progress *progress, const char *lesson) {
    if (progress_has(progress, lesson))
        return;
    Buf line = line_for(lesson);
    /* A last line that was cut short must not swallow this one. */
    size_t start = progress->lines.data[progress->lines.len - 1] == '\n';
    append(progress, line.data + start, line.len - start);
    buf_done(&line);
}
