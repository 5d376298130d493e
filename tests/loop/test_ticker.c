#include "support/test.h"
#include "watchdog/pulse.h"
#include "watchdog/ticker.h"

/* A busy machine only widens the gap between the two real readings. */
static void keeps_to_the_real_clock(void **state) {
    (void)state;
    enum {
        READINGS = 200000,
        SLACK_US = 5
    };
    Ticker ticker = {0};
    int64_t last_us = 0;
    int astray = 0;
    for (int i = 0; i < READINGS; i++) {
        int64_t before_us = pulse_now_us();
        int64_t now_us = ticker_now_us(&ticker);
        astray += now_us < before_us - SLACK_US || now_us > pulse_now_us() + SLACK_US;
        assert_true(now_us >= last_us);
        last_us = now_us;
    }
    assert_in_range(astray, 0, READINGS / 100);
}

static void reads_the_real_clock_once_the_counter_jumps_back(void **state) {
    (void)state;
    Ticker ticker = {.ticks = ticker_count() + (UINT64_C(1) << 40), .trusted = 1 << 20};
    int64_t before_us = pulse_now_us();
    int64_t now_us = ticker_now_us(&ticker);
    assert_in_range(now_us, before_us, pulse_now_us());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_to_the_real_clock),
        cmocka_unit_test(reads_the_real_clock_once_the_counter_jumps_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
