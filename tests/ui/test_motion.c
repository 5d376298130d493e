/* The frames between two steps. */
#include "driver.h"

#include "support/test.h"
#include "ui/session/internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* More than any movement takes. */
    FRAMES = 20
};

static Layout layout_of(Driver *driver) {
    session_draw(driver->session);
    return driver->session->map->layout;
}

/* The first cell in `area` where ASCII `text` stands in reverse video; 0 wide if there is none. */
static Rect find_lit(Driver *driver, Rect area, const char *text) {
    const Canvas *canvas = session_draw(driver->session);
    for (int i = 0; i < area.width * area.height; i++) {
        Rect at = {area.x + i % area.width, area.y + i / area.width, 0, 1};
        for (const Cell *cell; (cell = canvas_cell(canvas, at.x + at.width, at.y)); at.width++) {
            if (!text[at.width])
                return at;
            if (cell->code != (uint8_t)text[at.width] || !(cell->style.flags & STYLE_REVERSE))
                break;
        }
    }
    return (Rect){0};
}

/* Plays into the first step that says `fact`, and stops at its first frame. */
static void play_into(Driver *driver, const char *fact) {
    while (!strstr(driver_screen(driver), fact)) {
        assert_hides(driver, "■ finished");
        driver_press(driver, "→");
    }
    driver_press(driver, "← space");
}

static void check_flight(const char *fact, PanelId from, PanelId to) {
    Driver *driver = driver_open("setTimeout(function foo() {}, 50)", 120, 30);
    Layout layout = layout_of(driver);
    play_into(driver, fact);
    Rect path[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        path[i] = find_lit(driver, layout.body, "foo");
        assert_true(path[i].width > 0);
        driver_pass(driver, SESSION_FRAME_MS);
    }
    Rect end = path[FRAMES - 1];
    assert_true(rect_contains(layout.panels[from], path[0].x, path[0].y));
    assert_true(rect_contains(layout.panels[to], end.x, end.y));
    int moves = 0;
    for (int i = 1; i < FRAMES; i++) {
        int before = abs(path[i - 1].x - end.x) + abs(path[i - 1].y - end.y);
        int after = abs(path[i].x - end.x) + abs(path[i].y - end.y);
        assert_true(after <= before);
        moves += after < before;
    }
    assert_true(moves >= 5);
    driver_close(driver);
}

static void a_callback_flies_from_panel_to_panel(void **state) {
    (void)state;
    check_flight("foo waits under", PANEL_STACK, PANEL_APIS);
    check_flight("foo is due", PANEL_APIS, PANEL_MACROTASKS);
    check_flight("foo moves from", PANEL_MACROTASKS, PANEL_STACK);
}

static void the_ring_sweeps_through_the_empty_phases_in_order(void **state) {
    (void)state;
    static const char *const phases[] = {"timers", "pending", "idle", "poll", "check", "close"};
    Driver *driver = driver_open("setImmediate(() => {})", 80, 24);
    Rect ring = layout_of(driver).panels[PANEL_RING];
    play_into(driver, "comes to the check phase");
    Buf lit = {0};
    const char *last = NULL;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < sizeof phases / sizeof *phases; i++) {
            if (phases[i] != last && find_lit(driver, ring, phases[i]).width) {
                last = phases[i];
                buf_printf(&lit, "%s ", last);
            }
        }
        driver_pass(driver, SESSION_FRAME_MS);
    }
    assert_string_equal(buf_text(&lit), "timers pending idle poll check ");
    buf_done(&lit);
    driver_close(driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_callback_flies_from_panel_to_panel),
        cmocka_unit_test(the_ring_sweeps_through_the_empty_phases_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
