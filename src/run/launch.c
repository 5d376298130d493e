#include "run/launch.h"

#include "base/mem.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

void launch_init(Launch *launch) {
    *launch = (Launch){.job_fd = -1, .shelf_fd = -1};
}

static void free_words(LaunchWords *words) {
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free((void *)words->items);
}

void launch_done(Launch *launch) {
    if (launch->job_fd >= 0)
        close(launch->job_fd);
    if (launch->shelf_fd >= 0)
        close(launch->shelf_fd);
    free_words(&launch->argv);
    free_words(&launch->env);
}

void launch_add(LaunchWords *words, const char *format, ...) {
    Buf word = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&word, format, args);
    va_end(args);
    words->items = (char **)mem_reserve((void *)words->items, &words->capacity, words->count + 2,
                                        sizeof(char *));
    words->items[words->count++] = buf_take(&word);
    words->items[words->count] = NULL;
}

/* They lie below the binary in a build, and under the library folder once installed. */
char *launch_find(const RunOptions *options, const char *name, Buf *folder) {
    static const char *const folders[] = {"lib/loopscope", INSTALLED_FOLDER};
    char *self = mem_strdup(options->self_path);
    const char *base = dirname(self);
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(folders); i++) {
        Buf path = {0};
        buf_printf(&path, "%s/%s/%s", base, folders[i], name);
        found = realpath(path.data, NULL);
        buf_done(&path);
    }
    if (!found)
        buf_printf(folder, "%s/%s", base, INSTALLED_FOLDER);
    free(self);
    return found;
}
