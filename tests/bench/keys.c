/* bench_keys RECORDING: presses every key of the viewer at 120x36, and prints for each the longest
 * that the next key would have had to wait, until the work that it began was done. */
#include "base/mem.h"
#include "ui/session/session.h"
#include "ui/teach/teach.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

/* Words are the names that the help gives to keys, or else text to type. After a colon and a space
 * is what the screen must then show. */
// clang-format off
static const char *const PRESSES[] = {
    "O Home: Outline", "↓", "PgDn", "End", "/ no-such-part", "Esc", "End Enter", "↓", "u", "End", "u",
    "f: Findings", "q", "T", "O: Outline", "/ p1 Enter", "Home Enter: Call stack",
    "End", "↑", "←", "→", "Home", "g 100000 Enter", "↓", "space", "space", "+", "-",
    "/ no-such-text Enter: no-such-text", "End N", "b no-such-name Enter", "C", "Home c: No breakpoint", "B", "End ↑",
    "w: Why", "q", "W Enter: Why", "q", "W no-such-name Enter: Why", "q", "f: Findings", "q", "f Esc",
    "v", "m", "t", "L", "P", "z", "PgUp", "PgDn", "Home", "End", "z",
    "Tab", "↑", "Enter", "Tab", "o", "Tab Tab", "PgUp", "Enter", "Esc Enter", ">", "<", "i", "End", "i", "O", "Enter",
    "Home", "]", "[", "a note Ctrl-D", "End", "[", "]", "I", "X", "H", "e", "x", "K", "?: Playing", "q",
    "d RECORDING Enter: Diff", "q", "s .copy Enter: Saved", "r", "p", "↓", "space",
};
// clang-format on

typedef struct {
    uv_loop_t loop;
    Session *session;
    const char *path;
    double worst_ms, worst_cpu_ms;
} Bench;

static double clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* What the viewer does between two looks at the keyboard. Returns whether there is more. */
static bool turn(Bench *bench, uint32_t code) {
    double start_ms = clock_ms(CLOCK_MONOTONIC);
    double start_cpu_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID);
    bool is_reading = uv_run(&bench->loop, UV_RUN_NOWAIT);
    if (code)
        session_key(bench->session, (Key){.code = code});
    bool is_busy = session_advance(bench->session, (uint64_t)start_ms) == 0;
    session_draw(bench->session);
    bench->worst_ms = MAX(bench->worst_ms, clock_ms(CLOCK_MONOTONIC) - start_ms);
    bench->worst_cpu_ms =
        MAX(bench->worst_cpu_ms, clock_ms(CLOCK_THREAD_CPUTIME_ID) - start_cpu_ms);
    if (session_is_working(bench->session))
        uv_sleep(SESSION_FRAME_MS);
    return is_reading || is_busy || session_is_working(bench->session);
}

static uint32_t code_named(const char *word) {
    uint32_t code = strcmp(word, "Ctrl-D") == 0 ? KEYCODE_CTRL('d') : 0;
    Buf names = {0};
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        buf_truncate(&names, 0);
        keys_add_names(&names, action);
        if (strcspn(names.data, " ") == strlen(word) &&
            strncmp(names.data, word, strlen(word)) == 0)
            code = keys_binding(action)->codes[0];
    }
    buf_done(&names);
    return code;
}

static void require_on_screen(Bench *bench, const char *keys, const char *text) {
    Canvas *canvas = session_draw(bench->session);
    Buf screen = {0};
    for (int y = 0; y < canvas->rows; y++) {
        for (int x = 0; x < canvas->columns; x++) {
            uint32_t code = canvas_cell(canvas, x, y)->code;
            buf_putc(&screen, (char)(code >= ' ' && code <= '~' ? code : ' '));
        }
        buf_putc(&screen, '\n');
    }
    if (!strstr(buf_text(&screen), text)) {
        fprintf(stderr, "after %s there is no '%s' on:\n%s", keys, text, screen.data);
        exit(1);
    }
    buf_done(&screen);
}

static void press(Bench *bench, const char *keys) {
    double start_ms = clock_ms(CLOCK_MONOTONIC);
    bench->worst_ms = bench->worst_cpu_ms = 0;
    char *copy = mem_strdup(keys);
    char *rest = NULL;
    const char *expected = strstr(keys, ": ");
    if (expected)
        copy[expected - keys] = '\0';
    for (const char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (code_named(word))
            turn(bench, code_named(word));
        else
            for (word = strcmp(word, "RECORDING") == 0 ? bench->path : word; *word; word++)
                turn(bench, (uint8_t)*word);
    }
    while (turn(bench, 0))
        continue;
    if (expected)
        require_on_screen(bench, copy, expected + 2);
    printf("{\"keys\": \"%s\", \"worst\": %.1f, \"cpu\": %.1f, \"done\": %.0f}", copy,
           bench->worst_ms, bench->worst_cpu_ms, clock_ms(CLOCK_MONOTONIC) - start_ms);
    fflush(stdout);
    free(copy);
}

static void ignore_wake(void *context) {
    (void)context;
}

int main(int argc, char **argv) {
    Bench bench = {.path = argv[argc - 1]};
    uv_loop_init(&bench.loop);
    SessionConfig config = {.run = run_options_default()};
    config.run.path = bench.path;
    Buf error = {0};
    bench.session = session_new(&bench.loop, &config, (SessionHost){.wake = ignore_wake}, &error);
    if (!bench.session) {
        fprintf(stderr, "%s\n", error.data);
        return 1;
    }
    teach_attach(bench.session, false);
    session_resize(bench.session, 120, 36);
    putchar('[');
    press(&bench, "");
    for (size_t i = 0; i < COUNT_OF(PRESSES); i++) {
        puts(",");
        press(&bench, PRESSES[i]);
    }
    puts("]");
    session_free(bench.session);
    uv_run(&bench.loop, UV_RUN_DEFAULT);
    return 0;
}
