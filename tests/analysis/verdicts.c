/* verdicts RECORDING: why's verdict on every pair of writes to the console, for tests that need
 * thousands of them. Each line is "FIRST SECOND guaranteed|timing RULE REASON", where the first two
 * count the writes from 0. */
#include "order/rule.h"
#include "run/run.h"

#include <stdio.h>

static void print_verdicts(const Timeline *timeline) {
    Order *order = order_new(timeline);
    Buf reason = {0};
    for (uint32_t second = 0; second < timeline_console_count(timeline); second++) {
        for (uint32_t first = 0; first < second; first++) {
            OrderDecision decision =
                order_decide(order, order_moment(order, timeline_console_event(timeline, first)),
                             order_moment(order, timeline_console_event(timeline, second)));
            buf_truncate(&reason, 0);
            order_add_reason(&reason, order, &decision);
            printf("%u %u %s %s %s\n", first, second, decision.guaranteed ? "guaranteed" : "timing",
                   order_rule_word(decision.reason.rule), buf_text(&reason));
        }
    }
    buf_done(&reason);
    order_free(order);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: verdicts RECORDING\n", stderr);
        return 2;
    }
    RunOptions options = run_options_default();
    options.path = argv[1];
    Family *family = family_new();
    Timeline *timeline = family_main(family);
    Buf error = {0};
    int status = run_to_end(&options, family, NULL, NULL, &error);
    if (status == 0) {
        print_verdicts(timeline);
    } else {
        fprintf(stderr, "%s\n", buf_text(&error));
    }
    buf_done(&error);
    family_free(family);
    return status == 0 ? 0 : 2;
}
