#include "ui/term/screen.h"

#include "base/mem.h"
#include "run/launch.h"

#include <limits.h>
#include <stdlib.h>
#include <uv.h>

static char *find_descriptions(void) {
    char self[PATH_MAX];
    if (uv_exepath(self, &(size_t){sizeof self}) < 0)
        return NULL;
    Buf ignored = {0};
    char *folder = launch_find(&(RunOptions){.self_path = self}, "bundled/terminfo", &ignored);
    buf_done(&ignored);
    return folder;
}

SCREEN *screen_open(FILE *keyboard) {
    SCREEN *screen = newterm(NULL, stdout, keyboard);
    char *folder = screen ? NULL : find_descriptions();
    if (!folder)
        return screen;
    /* Curses takes a folder only from the environment, which the user's programs are to inherit as
     * it was. */
    const char *set = getenv("TERMINFO");
    char *theirs = set ? mem_strdup(set) : NULL;
    setenv("TERMINFO", folder, true);
    screen = newterm(NULL, stdout, keyboard);
    if (theirs)
        setenv("TERMINFO", theirs, true);
    else
        unsetenv("TERMINFO");
    free(theirs);
    free(folder);
    return screen;
}
