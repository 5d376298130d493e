#include "ui/view/needs.h"

#include "ui/panels/panels.h"

#include <sys/param.h>

enum {
    /* All of nearly any script that is watched from end to end, and a few ms of measuring. */
    MEASURED_STEPS = 400,
};

static PanelNeed (*const measures[PANEL_COUNT])(Scene *scene) = {
    [PANEL_STACK] = panel_stack_need,
    [PANEL_APIS] = panel_apis_need,
    [PANEL_VARIABLES] = panel_variables_need,
    [PANEL_PROMISES] = panel_promises_need,
    [PANEL_RING] = panel_ring_need,
    [PANEL_MICROTASKS] = panel_microtasks_need,
    [PANEL_MACROTASKS] = panel_macrotasks_need,
    [PANEL_PAGE] = panel_page_need,
    [PANEL_CONSOLE] = panel_console_need,
    [PANEL_LOG] = panel_log_need,
};

static void measure_step(LayoutNeeds *needs, Scene *scene) {
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++) {
        PanelNeed now = measures[panel] ? measures[panel](scene) : (PanelNeed){0};
        PanelNeed *most = &needs->panels[panel];
        *most = (PanelNeed){layout_larger(most->enough, now.enough),
                            layout_larger(most->whole, now.whole)};
    }
    for (TraceQueue queue = QUEUE_NONE; queue < QUEUE_COUNT; queue++)
        if (scene_count_entries(scene, &scene->state->queues[queue]))
            needs->queues |= QUEUE_BIT(queue);
    panel_source_note_need(scene, needs);
}

/* Whether the first steps have all come, and will not change. */
static bool are_settled(const Steps *steps) {
    if (steps_complete(steps))
        return true;
    return steps_last(steps) > MEASURED_STEPS &&
           steps_horizon(steps_get(steps, MEASURED_STEPS)) <= timeline_count(steps_timeline(steps));
}

static void measure(Needs *needs, Scene *scene, NeedsTurn *turn, void *context) {
    const Steps *steps = scene->steps;
    needs->is_final = are_settled(steps);
    needs->source_count = timeline_source_count(scene->timeline);
    /* Were a running program measured as it goes, the panels would keep moving. */
    uint32_t last = needs->is_final ? MIN(steps_last(steps), MEASURED_STEPS) : 0;
    needs->needs = (LayoutNeeds){.goes_on = !steps_complete(steps) || last < steps_last(steps)};
    for (uint32_t step = 0; step <= last; step++) {
        turn(context, step);
        measure_step(&needs->needs, scene);
    }
    panel_lanes_note_need(scene, &needs->needs);
}

bool needs_update(Needs *needs, Scene *scene, NeedsTurn *turn, void *context) {
    bool has_news = !needs->source_count || are_settled(scene->steps) ||
                    needs->source_count != timeline_source_count(scene->timeline);
    has_news &= !needs->is_final;
    if (has_news)
        measure(needs, scene, turn, context);
    LayoutNeeds *found = &needs->needs;
    const TraceEvent *begin = timeline_begin(scene->timeline);
    bool may_have_variables = !needs->is_final && begin && begin->detail == DETAIL_FULL;
    bool has_promises = found->panels[PANEL_PROMISES].whole.rows ||
                        (found->goes_on && panel_promises_has_any(scene));
    PanelSet was_idle = found->idle;
    found->idle = has_promises ? 0 : PANEL_BIT(PANEL_PROMISES);
    if (!timeline_last_paint(scene->timeline, TIMELINE_NEVER).type)
        found->idle |= PANEL_BIT(PANEL_PAGE);
    if (!may_have_variables && !found->panels[PANEL_VARIABLES].whole.rows)
        found->idle |= PANEL_BIT(PANEL_VARIABLES);
    return has_news || found->idle != was_idle;
}
