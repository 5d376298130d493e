/* swaps PASSING FAILING [HELD]: the pair that swapped between two recordings, given the id of a
 * held task in the second. Prints "LATE EARLY", each as its run's task in the passing run, a slash
 * and that in the failing one, with "-" for one that never ran; or "none". */
#include "match/swap.h"
#include "run/run.h"

#include <stdio.h>
#include <stdlib.h>

static void print_runs(const Match *match, const uint32_t runs[2], char end) {
    for (int side = 0; side < 2; side++) {
        if (runs[side] == TIMELINE_NEVER)
            putchar('-');
        else
            printf("%u", timeline_run(match_timeline(match, side), runs[side])->task);
        putchar(side ? end : '/');
    }
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: swaps PASSING FAILING [HELD]\n", stderr);
        return 2;
    }
    Family *families[2] = {family_new(), family_new()};
    Buf error = {0};
    for (int side = 0; side < 2; side++) {
        RunOptions options = run_options_default();
        options.path = argv[1 + side];
        if (run_to_end(&options, families[side], NULL, NULL, &error) != 0) {
            fprintf(stderr, "%s\n", buf_text(&error));
            return 2;
        }
    }
    Match *match = match_new(family_main(families[0]), family_main(families[1]));
    SwapFocus focus = SWAP_ANYWHERE;
    if (argc > 3)
        focus.held = (TraceTask)strtoul(argv[3], NULL, 10);
    Swap swap;
    if (swap_find(match, focus, &swap)) {
        print_runs(match, swap.late, ' ');
        print_runs(match, swap.early, '\n');
    } else {
        puts("none");
    }
    match_free(match);
    buf_done(&error);
    family_free(families[0]);
    family_free(families[1]);
    return 0;
}
