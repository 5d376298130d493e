#include "run/janitor.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    /* This also bounds how often a family is replaced on the virtual clock, where hours fly by. */
    CHECK_EVERY_MS = 100
};

struct Janitor {
    JanitorOwner owner;
    Family *family;
    int64_t span_us;
    int64_t since_us;   /* how far back the family reaches, or would but for a full disk */
    int64_t grown_us;   /* when it last grew */
    int64_t checked_us; /* the time at the last check */
    Turnover *turnover; /* NULL unless one is under way */
    uv_timer_t check;
    uv_idle_t work;
    int open_handles;
};

static void on_work(uv_idle_t *idle) {
    Janitor *janitor = idle->data;
    Turnover *turnover = janitor->turnover;
    Family *next = NULL;
    TrimStatus status = turnover_advance(turnover, &next);
    if (status == TRIM_BEHIND)
        return;
    uv_idle_stop(idle);
    janitor->turnover = NULL;
    if (status == TRIM_FAILED)
        turnover_free(turnover);
    else
        janitor->family = janitor->owner.move_to(janitor->owner.context, next, turnover);
}

/* It rests once there is nothing left to drop, or the clock stands still. */
static void on_check(uv_timer_t *timer) {
    Janitor *janitor = timer->data;
    int64_t now_us = janitor->owner.tell_time(janitor->owner.context);
    if (janitor->turnover)
        return;
    if (now_us - janitor->since_us >= 2 * janitor->span_us) {
        janitor->since_us = now_us - janitor->span_us;
        janitor->turnover = turnover_new(janitor->family, now_us, janitor->span_us);
        uv_idle_start(&janitor->work, on_work);
    }
    if (janitor->grown_us < janitor->since_us || now_us == janitor->checked_us)
        uv_timer_stop(timer);
    janitor->checked_us = now_us;
}

Janitor *janitor_new(uv_loop_t *loop, Family *family, int64_t span_us, JanitorOwner owner) {
    Janitor *janitor = mem_alloc(1, sizeof *janitor);
    *janitor = (Janitor){.owner = owner, .family = family, .span_us = span_us, .open_handles = 2};
    uv_timer_init(loop, &janitor->check);
    uv_idle_init(loop, &janitor->work);
    janitor->check.data = janitor->work.data = janitor;
    return janitor;
}

void janitor_wake(Janitor *janitor) {
    janitor->grown_us = janitor->owner.tell_time(janitor->owner.context);
    if (!uv_is_active((uv_handle_t *)&janitor->check))
        uv_timer_start(&janitor->check, on_check, CHECK_EVERY_MS, CHECK_EVERY_MS);
}

static void on_closed(uv_handle_t *handle) {
    Janitor *janitor = handle->data;
    if (--janitor->open_handles == 0)
        free(janitor);
}

void janitor_free(Janitor *janitor) {
    if (!janitor)
        return;
    turnover_free(janitor->turnover);
    uv_close((uv_handle_t *)&janitor->check, on_closed);
    uv_close((uv_handle_t *)&janitor->work, on_closed);
}
