#include "ui/session/watch.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* One save is often several changes: a rename, a write, a change of mode. */
    SETTLE_MS = 80
};

/* It is the file's directory that is watched, because many editors replace the file. */
typedef struct File {
    uv_fs_event_t handle;
    struct File *next;
    Watch *watch;
    char *path;      /* as it was given */
    char *directory; /* of the real file, followed by a NUL and `name` */
    const char *name;
} File;

struct Watch {
    uv_timer_t settling;
    File *files;
    void (*saved)(void *context);
    void *context;
};

Watch *watch_new(uv_loop_t *loop, void (*saved)(void *context), void *context) {
    Watch *watch = mem_alloc(1, sizeof *watch);
    *watch = (Watch){.saved = saved, .context = context};
    uv_timer_init(loop, &watch->settling);
    watch->settling.data = watch;
    return watch;
}

static void on_settled(uv_timer_t *timer) {
    Watch *watch = timer->data;
    watch->saved(watch->context);
}

static void on_change(uv_fs_event_t *handle, const char *name, int events, int status) {
    (void)events;
    File *file = handle->data;
    if (status == 0 && name && strcmp(name, file->name) == 0)
        uv_timer_start(&file->watch->settling, on_settled, SETTLE_MS, 0);
}

void watch_add(Watch *watch, const char *path) {
    for (const File *file = watch->files; file; file = file->next)
        if (strcmp(file->path, path) == 0)
            return;
    char *real = realpath(path, NULL);
    if (!real)
        return;
    char *slash = strrchr(real, '/');
    *slash = '\0';
    File *file = mem_alloc(1, sizeof *file);
    *file = (File){.next = watch->files,
                   .watch = watch,
                   .path = mem_strdup(path),
                   .directory = real,
                   .name = slash + 1};
    watch->files = file;
    uv_fs_event_init(watch->settling.loop, &file->handle);
    file->handle.data = file;
    uv_fs_event_start(&file->handle, on_change, *real ? real : "/", 0);
}

static void on_file_closed(uv_handle_t *handle) {
    File *file = handle->data;
    free(file->path);
    free(file->directory);
    free(file);
}

static void on_timer_closed(uv_handle_t *handle) {
    free(handle->data);
}

void watch_free(Watch *watch) {
    if (!watch)
        return;
    for (File *file = watch->files; file; file = file->next)
        uv_close((uv_handle_t *)&file->handle, on_file_closed);
    uv_close((uv_handle_t *)&watch->settling, on_timer_closed);
}
