/* A page in the viewer: its listeners, its paints, and clicking and typing in it. */
#include "driver.h"

#include "narrate/narrate.h"
#include "support/test.h"

#include <string.h>

static const char PAGE[] =
    "<div id=box><button id=go>Go</button></div><input id=q><p id=out>Idle</p>\n"
    "<script>\n"
    "box.addEventListener('click', (event) => event.stopPropagation());\n"
    "go.onclick = function start() { out.textContent = 'Bu' + 'sy'; out.textContent += '!' };\n"
    "q.oninput = () => { out.textContent = q.value.toUpperCase() };\n"
    "</script>";

static Driver *open_at_end(void) {
    Driver *driver = driver_open(PAGE, 120, 27);
    driver_press(driver, "End");
    return driver;
}

/* The facts of the steps from `first` to `last`, a line each. */
static void add_facts(Buf *out, const Driver *driver, uint32_t first, uint32_t last) {
    for (uint32_t step = first; step <= last; step++) {
        narrate_add_fact(out, session_steps(driver->session), step);
        buf_putc(out, '\n');
    }
}

static void listeners_wait_and_the_end_says_how_to_click(void **state) {
    (void)state;
    Driver *driver = driver_open(PAGE, 120, 27);
    assert_shows(driver, "not painted yet");
    assert_hides(driver, "click on div#box");
    driver_press(driver, "End");
    assert_shows(driver, "click on div#box");
    assert_shows(driver, "input on input#q");
    assert_shows(driver, "[ Go ]");
    assert_shows(driver, "div#box still listens for click. To click or type, press I");
    driver_close(driver);
}

static void a_click_travels_and_shows_only_once_painted(void **state) {
    (void)state;
    Driver *driver = open_at_end();
    driver_click(driver, "[ Go ]");
    driver_wait_for(driver, "Someone clicks button#go");
    driver_press(driver, "End");
    driver_wait_for(driver, "■ finished");
    Buf facts = {0};
    add_facts(&facts, driver, 1, session_step(driver->session));
    const char *rest = facts.data;
    const char *const stops[] = {
        "passes window", "passes document",         "passes html",
        "passes body",   "passes div#box",          "its target, button#go",
        "up to div#box", "no further than div#box", "paints"};
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
        assert_non_null(rest = strstr(rest, stops[i]));
    assert_null(strstr(facts.data, "up to body"));
    buf_done(&facts);

    while (!strstr(driver_screen(driver), "The browser paints")) {
        assert_shows(driver, "Busy!");
        driver_press(driver, "←");
    }
    assert_shows(driver, "Busy!");
    driver_press(driver, "←");
    assert_hides(driver, "Busy");
    driver_close(driver);
}

static void an_input_leaves_the_steps_before_it_as_they_were(void **state) {
    (void)state;
    Driver *driver = open_at_end();
    driver_press(driver, "I ↓ Enter hi Enter");
    driver_wait_for(driver, "Someone types in input#q");
    driver_press(driver, "Esc End");
    driver_wait_for(driver, "■ finished");
    assert_shows(driver, "[hi___]");
    assert_shows(driver, "│ HI ");

    driver_press(driver, "↑ ↑ →*3");
    uint32_t step = session_step(driver->session);
    Buf before = {0};
    Buf after = {0};
    add_facts(&before, driver, 1, step - 1);
    driver_click(driver, "[ Go ]");
    driver_wait_for(driver, "▶ playing");
    assert_int_equal(session_step(driver->session), step + 1);
    add_facts(&after, driver, 1, step - 1);
    assert_string_equal(after.data, before.data);
    buf_done(&before);
    buf_done(&after);

    driver_press(driver, "X");
    driver_wait_for(driver, "nobody clicks");
    driver_press(driver, "End");
    driver_wait_for(driver, "■ finished");
    assert_shows(driver, "[___]");
    driver_close(driver);
}

static void a_script_on_nodes_loop_has_no_page(void **state) {
    (void)state;
    Driver *driver = driver_open("setTimeout(() => {})", 120, 27);
    assert_hides(driver, "─ Page ");
    driver_press(driver, "I");
    assert_shows(driver, "There is no page here");
    driver_close(driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listeners_wait_and_the_end_says_how_to_click),
        cmocka_unit_test(a_click_travels_and_shows_only_once_painted),
        cmocka_unit_test(an_input_leaves_the_steps_before_it_as_they_were),
        cmocka_unit_test(a_script_on_nodes_loop_has_no_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
