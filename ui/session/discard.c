/* Giving back the files of a long trace takes many frames, so another thread does it. */
#include "ui/session/internal.h"

#include "base/mem.h"

#include <stdlib.h>

typedef struct {
    uv_work_t work; /* first, so that its address is this one's */
    Rubbish rubbish;
} Bin;

static void empty_bin(uv_work_t *work) {
    Rubbish rubbish = ((Bin *)work)->rubbish;
    view_free(rubbish.view);
    steps_free(rubbish.steps);
    family_free(rubbish.family);
}

static void free_bin(uv_work_t *work, int status) {
    (void)status;
    free(work);
}

void session_discard(Session *session, Rubbish rubbish) {
    if (!rubbish.view && !rubbish.steps && !rubbish.family)
        return;
    Bin *bin = mem_alloc(1, sizeof *bin);
    bin->rubbish = rubbish;
    uv_queue_work(session->loop, &bin->work, empty_bin, free_bin);
}
