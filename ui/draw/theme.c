#include "ui/draw/theme.h"

enum {
    DEFAULT = -1,
    RED = 1,
    GREEN,
    YELLOW,
    BLUE,
    MAGENTA,
    CYAN
};

static const ThemeColor colors[ROLE_COUNT] = {
    [ROLE_TEXT] = {"text", DEFAULT, DEFAULT, false, 0xd0d4dc, 0x24292f},
    [ROLE_MUTED] = {"muted", DEFAULT, 244, true, 0x868d99, 0x59636e},
    [ROLE_BORDER] = {"border", DEFAULT, 242, true, 0x565d6b, 0xa8b1bb},
    [ROLE_ACCENT] = {"accent", BLUE, 33, false, 0x61afef, 0x085fc7},
    [ROLE_ERROR] = {"error", RED, 167, false, 0xf07178, 0xbf1c28},
    [ROLE_TIMER] = {"timer", YELLOW, 172, false, 0xe5a84b, 0x8f5300},
    [ROLE_TICK] = {"tick", MAGENTA, 170, false, 0xd787e0, 0xa626a4},
    [ROLE_PROMISE] = {"promise", CYAN, 37, false, 0x4cc6cf, 0x066d79},
    [ROLE_IO] = {"io", GREEN, 70, false, 0x98c379, 0x296f1a},
    [ROLE_CHECK] = {"check", BLUE, 105, false, 0x9a9aff, 0x5548d9},
    [ROLE_CLOSE] = {"close", GREEN, 137, false, 0xc3a07a, 0x7d5833},
    [ROLE_KEYWORD] = {"keyword", BLUE, 68, false, 0x7fa6dd, 0x3560a8},
    [ROLE_STRING] = {"string", GREEN, 65, false, 0x8fb58f, 0x3b6843},
    [ROLE_NUMBER] = {"number", GREEN, 65, false, 0x8fb58f, 0x3b6843},
    [ROLE_COMMENT] = {"comment", DEFAULT, 244, true, 0x767d8a, 0x7b848e},
};

const ThemeColor *theme_color(Role role) {
    return &colors[role];
}

/* A cube of six levels a side, then a ramp of greys. */
int theme_rgb_of_indexed(int indexed) {
    enum {
        FIRST_OF_CUBE = 16,
        FIRST_GREY = 232
    };
    static const int levels[] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    if (indexed >= FIRST_GREY)
        return (8 + 10 * (indexed - FIRST_GREY)) * 0x010101;
    int place = indexed - FIRST_OF_CUBE;
    return levels[place / 36] << 16 | levels[place / 6 % 6] << 8 | levels[place % 6];
}

Role theme_kind_role(TraceKind kind) {
    static const Role roles[KIND_COUNT] = {
        [KIND_TIMEOUT] = ROLE_TIMER,
        [KIND_INTERVAL] = ROLE_TIMER,
        [KIND_IMMEDIATE] = ROLE_CHECK,
        [KIND_TICK] = ROLE_TICK,
        [KIND_MICROTASK] = ROLE_PROMISE,
        [KIND_PROMISE] = ROLE_PROMISE,
        [KIND_AWAIT] = ROLE_PROMISE,
        [KIND_THENABLE] = ROLE_PROMISE,
        [KIND_MODULE] = ROLE_PROMISE,
        [KIND_MUTATION] = ROLE_PROMISE,
        [KIND_FS] = ROLE_IO,
        [KIND_NET] = ROLE_IO,
        [KIND_DNS] = ROLE_IO,
        [KIND_CHILD] = ROLE_IO,
        [KIND_WORK] = ROLE_IO,
        [KIND_MESSAGE] = ROLE_IO,
        [KIND_EVENT] = ROLE_IO,
        [KIND_REPLY] = ROLE_IO,
        [KIND_CLOSE] = ROLE_CLOSE,
        [KIND_FRAME] = ROLE_CHECK,
    };
    return roles[kind];
}

Role theme_queue_role(TraceQueue queue) {
    static const Role roles[QUEUE_COUNT] = {
        [QUEUE_TICK] = ROLE_TICK,   [QUEUE_MICROTASK] = ROLE_PROMISE, [QUEUE_TIMERS] = ROLE_TIMER,
        [QUEUE_PENDING] = ROLE_IO,  [QUEUE_POLL] = ROLE_IO,           [QUEUE_CHECK] = ROLE_CHECK,
        [QUEUE_CLOSE] = ROLE_CLOSE, [QUEUE_TASK] = ROLE_TIMER,        [QUEUE_FRAME] = ROLE_CHECK,
    };
    return roles[queue];
}

Role theme_phase_role(TracePhase phase) {
    static const Role roles[PHASE_COUNT] = {
        [PHASE_TIMERS] = ROLE_TIMER, [PHASE_PENDING] = ROLE_IO,  [PHASE_POLL] = ROLE_IO,
        [PHASE_CHECK] = ROLE_CHECK,  [PHASE_CLOSE] = ROLE_CLOSE, [PHASE_TASK] = ROLE_TIMER,
        [PHASE_RENDER] = ROLE_CHECK,
    };
    return roles[phase];
}
