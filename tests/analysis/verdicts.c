/* verdicts HOST DETAIL FILE…: why's verdict on every pair of writes to the console, for tests that
 * need thousands of them. HOST is "builtin" or "node", and DETAIL "full" or "tasks"; LOOPSCOPE
 * names the program. Each FILE gets a line of JSON: {"writes": [TEXT…], "pairs": [[FIRST, SECOND,
 * VERDICT, RULE]…]}. The first two count the writes from 0, and VERDICT is guaranteed, unless or
 * timing. */
#include "base/jsontext.h"
#include "order/rule.h"
#include "run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_verdicts(const Timeline *timeline) {
    Order *order = order_new(timeline);
    json_t *writes = json_array();
    json_t *pairs = json_array();
    Buf text = {0};
    for (uint32_t second = 0; second < timeline_console_count(timeline); second++) {
        uint32_t at = timeline_console_event(timeline, second);
        TraceEvent write = timeline_event(timeline, at);
        json_array_append_new(writes, jsontext_string(write.text, write.text_len));
        for (uint32_t first = 0; first < second; first++) {
            OrderDecision decision =
                order_decide(order, order_moment(order, timeline_console_event(timeline, first)),
                             order_moment(order, at));
            const char *verdict = !decision.guaranteed    ? "timing"
                                  : decision.unless.count ? "unless"
                                                          : "guaranteed";
            /* Every rule must be able to put itself into words. */
            order_add_reason(&text, order, &decision);
            buf_truncate(&text, 0);
            json_array_append_new(pairs, json_pack("[iiss]", (int)first, (int)second, verdict,
                                                   order_rule_word(decision.reason.rule)));
        }
    }
    jsontext_add_line(&text, json_pack("{so so}", "writes", writes, "pairs", pairs));
    fputs(buf_text(&text), stdout);
    buf_done(&text);
    order_free(order);
}

int main(int argc, char **argv) {
    RunOptions options = run_options_default();
    options.self_path = getenv("LOOPSCOPE");
    if (argc < 3 || options.self_path == NULL) {
        fputs("usage: LOOPSCOPE=PATH verdicts builtin|node full|tasks FILE...\n", stderr);
        return 2;
    }
    if (strcmp(argv[1], "node") == 0) {
        options.host = HOST_NODE;
        options.clock = TRACE_CLOCK_REAL;
    }
    options.detail = strcmp(argv[2], "full") == 0 ? DETAIL_FULL : DETAIL_TASKS;
    int status = 0;
    for (int i = 3; i < argc && status == 0; i++) {
        Family *family = family_new();
        Buf error = {0};
        options.path = argv[i];
        status = run_to_end(&options, family, NULL, NULL, &error);
        if (status == 0) {
            print_verdicts(family_main(family));
        } else {
            fprintf(stderr, "%s\n", buf_text(&error));
        }
        buf_done(&error);
        family_free(family);
    }
    return status == 0 ? 0 : 2;
}
