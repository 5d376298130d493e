/* The viewer's side of choosing a host: the status row, its one line, and the key. */
#include "driver.h"

#include "support/test.h"

static void a_script_starts_again_where_it_can_run(void **state) {
    (void)state;
    Driver *driver = driver_start(driver_options("requestAnimationFrame(() => {});"), 80, 24);
    driver_wait_for(driver, "so it starts again in the");
    driver_wait_for(driver, "[eval]  browser");
    driver_press(driver, "End");
    driver_wait_for(driver, "finished");
    assert_hides(driver, "part of a browser");
    driver_close(driver);
}

static void after_a_side_effect_it_takes_a_key(void **state) {
    (void)state;
    const char *script = "require('fs').writeFileSync('/dev/null', '');\nrequire('http');";
    Driver *driver = driver_open(script, 120, 30);
    assert_shows(driver, "[eval]:1 has changed a file");
    assert_shows(driver, "Press H");
    assert_shows(driver, "[eval]  built-in");
    driver_press(driver, "End");
    assert_shows(driver, "H other host");
    driver_press(driver, "/ press Enter");
    assert_shows(driver, "press H to run it on Node");
    assert_hides(driver, "--node");
    driver_press(driver, "H");
    driver_wait_for(driver, "[eval]  Node");
    driver_close(driver);
}

static void the_key_goes_round_the_hosts(void **state) {
    (void)state;
    Driver *driver = driver_open("1;", 80, 24);
    const char *const titles[] = {"[eval]  Node", "[eval]  browser", "[eval]  built-in"};
    for (size_t i = 0; i < 3; i++) {
        driver_press(driver, "H");
        driver_wait_for(driver, titles[i]);
    }
    driver_close(driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_starts_again_where_it_can_run),
        cmocka_unit_test(after_a_side_effect_it_takes_a_key),
        cmocka_unit_test(the_key_goes_round_the_hosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
