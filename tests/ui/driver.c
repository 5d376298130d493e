#include "driver.h"

#include "base/mem.h"
#include "base/text.h"
#include "run/intake.h"
#include "run/run.h"
#include "support/test.h"
#include "ui/teach/teach.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Generous, since it only has to tell a hang from a busy machine. */
    DEADLINE_MS = 60000,
    POLL_MS = 2,
    LONGEST_MOTION_MS = 2000,
};

RunOptions driver_options(const char *script) {
    RunOptions options = run_options_default();
    const char *suffix = strrchr(script, '.');
    options.self_path = getenv("LOOPSCOPE");
    options.path = script;
    if (!suffix || (strcmp(suffix, ".js") != 0 && strcmp(suffix, ".loop") != 0)) {
        options.path = "[eval]";
        options.source = script;
        options.source_len = strlen(script);
    }
    return options;
}

static void copy_records(void *intake, const void *bytes, size_t len) {
    trace_reader_feed(&((Intake *)intake)->reader, bytes, len);
    intake_drain(intake);
}

Timeline *driver_trace(const char *script) {
    RunOptions options = driver_options(script);
    Family *family = family_new();
    Buf error = {0};
    if (run_to_end(&options, family, NULL, NULL, &error) < 0)
        fail_msg("%s", buf_text(&error));
    Intake copy = {.timeline = timeline_new(), .fault_prefix = ""};
    timeline_write(family_main(family), copy_records, &copy);
    intake_done(&copy);
    family_free(family);
    return copy.timeline;
}

static void ignore_wake(void *context) {
    (void)context;
}

static void advance(Driver *driver) {
    for (bool again = true; again;) {
        again = session_advance(driver->session, driver->now_ms) == 0;
        if (session_is_working(driver->session)) {
            uv_sleep(POLL_MS);
            again = true;
        }
    }
}

static void wait_until(Driver *driver, bool (*holds)(Driver *, const char *), const char *text) {
    uv_update_time(&driver->loop);
    uint64_t deadline_ms = uv_now(&driver->loop) + DEADLINE_MS;
    for (advance(driver); !holds(driver, text); advance(driver)) {
        if (uv_now(&driver->loop) > deadline_ms)
            fail_msg("timed out waiting for %s on:\n%s", text, driver_screen(driver));
        uv_sleep(POLL_MS);
        uv_run(&driver->loop, UV_RUN_NOWAIT);
    }
}

static bool has_begun(Driver *driver, const char *text) {
    (void)text;
    return steps_last(session_steps(driver->session)) > 0;
}

static bool has_ended(Driver *driver, const char *text) {
    (void)text;
    return steps_complete(session_steps(driver->session));
}

static bool shows(Driver *driver, const char *text) {
    return strstr(driver_screen(driver), text) != NULL;
}

Driver *driver_launch(SessionConfig config, int columns, int rows) {
    Driver *driver = mem_alloc(1, sizeof *driver);
    assert_int_equal(uv_loop_init(&driver->loop), 0);
    driver->session =
        session_new(&driver->loop, &config, (SessionHost){.wake = ignore_wake}, &driver->text);
    if (!driver->session)
        fail_msg("%s", buf_text(&driver->text));
    teach_attach(driver->session, config.from_home ? TEACH_HANDED_OUT : 0);
    session_resize(driver->session, columns, rows);
    if (run_options_is_recording(&config.run))
        uv_run(&driver->loop, UV_RUN_DEFAULT);
    advance(driver);
    return driver;
}

Driver *driver_start(RunOptions options, int columns, int rows) {
    Driver *driver = driver_launch((SessionConfig){.run = options}, columns, rows);
    wait_until(driver, has_begun, "the first step");
    return driver;
}

Driver *driver_open(const char *script, int columns, int rows) {
    RunOptions options = driver_options(script);
    if (strstr(script, "/browser/"))
        options.host = HOST_BROWSER;
    Driver *driver = driver_start(options, columns, rows);
    wait_until(driver, has_ended, "the end");
    return driver;
}

void driver_read_all(Driver *driver) {
    driver_press(driver, "End");
    wait_until(driver, has_ended, "the end");
    driver_press(driver, "Home");
}

void driver_close(Driver *driver) {
    session_free(driver->session);
    uv_run(&driver->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&driver->loop), 0);
    buf_done(&driver->text);
    free(driver);
}

static void send_key(Driver *driver, Key key) {
    session_key(driver->session, key);
    advance(driver);
}

/* The key that the help lists first under that name, or 0. */
static uint32_t code_named(const char *name) {
    const Language *before = lang_use(ENGLISH);
    uint32_t code = 0;
    Buf names = {0};
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        buf_truncate(&names, 0);
        keys_add_names(&names, action);
        buf_truncate(&names, strcspn(names.data, " "));
        if (strcmp(names.data, name) == 0)
            code = keys_binding(action)->codes[0];
    }
    buf_done(&names);
    lang_use(before);
    return code;
}

void driver_press(Driver *driver, const char *keys) {
    char *copy = mem_strdup(keys);
    char *rest = NULL;
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *star = strchr(word, '*');
        long times = star ? strtol(star + 1, NULL, 10) : 1;
        if (star)
            *star = '\0';
        uint32_t code = code_named(word);
        for (long i = 0; code && i < times; i++)
            send_key(driver, (Key){.code = code});
        for (const char *letter = word; !code && *letter; letter++)
            send_key(driver, (Key){.code = (uint8_t)*letter});
    }
    free(copy);
    if (!strstr(driver_screen(driver), "playing"))
        driver->now_ms += LONGEST_MOTION_MS;
    advance(driver);
}

void driver_click(Driver *driver, const char *text_on_screen) {
    assert_shows(driver, text_on_screen);
    const char *line = driver_screen(driver);
    const char *found = strstr(line, text_on_screen);
    Key click = {.code = KEYCODE_CLICK};
    for (const char *end; (end = strchr(line, '\n')) && end < found; line = end + 1)
        click.y++;
    click.x = (int)text_width(line, (size_t)(found - line));
    send_key(driver, click);
}

void driver_pass(Driver *driver, uint64_t duration_ms) {
    for (uint64_t passed_ms = 0; passed_ms < duration_ms; passed_ms += SESSION_FRAME_MS) {
        driver->now_ms += SESSION_FRAME_MS;
        advance(driver);
    }
}

void driver_wait_for(Driver *driver, const char *text) {
    wait_until(driver, shows, text);
}

const char *driver_screen(Driver *driver) {
    buf_truncate(&driver->text, 0);
    canvas_add_text(&driver->text, session_draw(driver->session));
    return buf_text(&driver->text);
}

void driver_check(Driver *driver, const char *text, bool shown, const char *file, int line) {
    if (shows(driver, text) != shown)
        fail_msg("%s:%d: \"%s\" should %sbe on:\n%s", file, line, text, shown ? "" : "not ",
                 driver_screen(driver));
}

static void add_grid(Buf *out, const Canvas *canvas, bool roles) {
    static const char role_letters[ROLE_COUNT + 1] = " m.aETNPICXksnc";
    static const char flag_letters[] = " brRuU67iI*+cdef";
    for (int y = 0; y < canvas->rows; y++) {
        for (int x = 0; x < canvas->columns; x++) {
            Style style = canvas_cell(canvas, x, y)->style;
            buf_add(out, roles ? &role_letters[style.role] : &flag_letters[style.flags], 1);
        }
        while (out->data[out->len - 1] == ' ')
            buf_truncate(out, out->len - 1);
        buf_putc(out, '\n');
    }
}

void driver_dump(Buf *out, const Canvas *canvas) {
    canvas_add_text(out, canvas);
    buf_puts(out, "-- m muted, . border, a accent, E error, T timer, N tick, P promise, I I/O, "
                  "C check, X close, k s n c source\n");
    add_grid(out, canvas, true);
    buf_puts(out, "-- b bold; r reverse, u underline, i italic, each a capital if bold too\n");
    add_grid(out, canvas, false);
}
