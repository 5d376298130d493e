/* bench_seek RECORDING: how long the viewer takes to draw a step at 120x36, after a jump to it and
 * after a step back. */
#include "run/run.h"
#include "support/random.h"
#include "ui/view/view.h"

#include <stdio.h>

enum {
    ROUNDS = 1000
};

typedef struct {
    double total_ms, worst_ms;
} Timing;

static void draw(View *view, Canvas *canvas, uint32_t step, Timing *timing) {
    uint64_t start_ns = uv_hrtime();
    view_draw(view, canvas, step, &(ViewSettings){0});
    double ms = (double)(uv_hrtime() - start_ns) / 1e6;
    timing->total_ms += ms;
    timing->worst_ms = ms > timing->worst_ms ? ms : timing->worst_ms;
}

int main(int argc, char **argv) {
    RunOptions options = run_options_default();
    options.path = argv[argc - 1];
    Family *family = family_new();
    Timeline *timeline = family_main(family);
    Buf error = {0};
    if (run_to_end(&options, family, NULL, NULL, &error) < 0) {
        fprintf(stderr, "%s\n", error.data);
        return 1;
    }
    Steps *steps = steps_new(timeline, STEPS_UNFOLDED);
    steps_update(steps, TIMELINE_NEVER);
    View *view = view_new(steps);
    view_prepare(view);
    Canvas canvas = {0};
    canvas_reset(&canvas, 120, 36);

    Timing jump = {0};
    Timing back = {0};
    Timing again = {0};
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t step = 1 + random_below(&seed, steps_last(steps));
        draw(view, &canvas, step, &jump);
        draw(view, &canvas, step - 1, &back);
        draw(view, &canvas, step, &again);
    }
    printf("{\"events\": %u, \"promises\": %u, \"jump\": %f, \"back\": %f, \"forward\": %f, "
           "\"worst\": %f}\n",
           timeline_count(timeline), view_state(view, steps_last(steps))->promise_count,
           jump.total_ms / ROUNDS, back.total_ms / ROUNDS, again.total_ms / ROUNDS,
           jump.worst_ms > back.worst_ms ? jump.worst_ms : back.worst_ms);
    canvas_done(&canvas);
    view_free(view);
    steps_free(steps);
    family_free(family);
    return 0;
}
