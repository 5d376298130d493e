/* Drives a real session with no terminal and a clock of its own. */
#pragma once

#include "ui/session/session.h"

typedef struct {
    uv_loop_t loop;
    Session *session;
    uint64_t now_ms;
    Buf text;
} Driver;

/* The options for `script`: a path if it ends with ".js" or ".loop", and otherwise the code itself.
 */
RunOptions driver_options(const char *script);
/* The whole trace of a script. */
Timeline *driver_trace(const char *script);

/* Starts a session. It reads a recording to its end, but does not wait for a program. */
Driver *driver_launch(SessionConfig config, int columns, int rows);
/* The same, but it returns once the first step has come. */
Driver *driver_start(RunOptions options, int columns, int rows);
/* The same, but it returns once the program has ended. */
Driver *driver_open(const char *script, int columns, int rows);
/* Lets the program run to its end, and goes back to step 0. */
void driver_read_all(Driver *driver);
void driver_close(Driver *driver);
/* Presses keys and lets their movement end. They are separated by spaces: a key's name from the
 * help ("→", "Tab"), with "*3" to repeat it, or else text to type. */
void driver_press(Driver *driver, const char *keys);
void driver_click(Driver *driver, const char *text_on_screen);
/* Lets time pass, frame by frame. */
void driver_pass(Driver *driver, uint64_t duration_ms);
/* Turns the loop until `text` is on the screen. */
void driver_wait_for(Driver *driver, const char *text);
/* The screen as text, valid until the next call. */
const char *driver_screen(Driver *driver);
/* Appends the screen's text, then a grid of its roles, then one of its other attributes. */
void driver_dump(Buf *out, const Canvas *canvas);

#define assert_shows(driver, text) driver_check((driver), (text), true, __FILE__, __LINE__)
#define assert_hides(driver, text) driver_check((driver), (text), false, __FILE__, __LINE__)
void driver_check(Driver *driver, const char *text, bool shown, const char *file, int line);
