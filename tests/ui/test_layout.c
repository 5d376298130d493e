#include "base/mem.h"
#include "support/test.h"
#include "ui/scene/layout.h"

#include <string.h>
#include <sys/param.h>

enum {
    MAX_COLUMNS = 210,
    MAX_ROWS = 60
};

static const LayoutNeeds CROWDED = {.goes_on = true};

/* The panels fill one rectangle exactly, but for the borders that some share. */
static void check_tiling(int columns, int rows, const LayoutRequest *request) {
    Layout layout = layout_compute(columns, rows, request);
    int covers[MAX_ROWS][MAX_COLUMNS];
    memset(covers, 0, sizeof covers);
    Rect all = {0, layout.body.y, 0, layout.caption.y - layout.body.y};
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++) {
        Rect rect = layout.panels[panel];
        if (!rect.width)
            continue;
        assert_in_range(rect.width, 14, columns - rect.x);
        assert_in_range(rect.height, 3, rows - rect.y);
        all.width = MAX(all.width, rect.x + rect.width);
        for (int y = rect.y; y < rect.y + rect.height; y++)
            for (int x = rect.x; x < rect.x + rect.width; x++)
                covers[y][x]++;
    }
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            if (covers[y][x] != 2 ||
                (y != layout.panels[PANEL_MACROTASKS].y && y != layout.panels[PANEL_SOURCE].height))
                assert_int_equal(covers[y][x], rect_contains(all, x, y));
    assert_true(all.width >= MIN(columns, 120) && all.height <= layout.body.height);
    assert_int_equal(layout.caption.y + layout.caption.height + layout.hints.height, rows);
}

static void panels_tile_the_body_at_every_size(void **state) {
    (void)state;
    PanelSet first_lesson =
        PANEL_BIT(PANEL_SOURCE) | PANEL_BIT(PANEL_STACK) | PANEL_BIT(PANEL_CONSOLE);
    const LayoutRequest requests[] = {
        {0},
        {.caption_rows = 9},
        {.needs = &CROWDED, .caption_rows = 9},
        {.needs = &CROWDED, .guest = PANEL_VARIABLES},
        {.needs = &(LayoutNeeds){.goes_on = false}},
        {.guest = PANEL_TIMELINE, .no_hints = true},
        {.zoomed = PANEL_CONSOLE},
        {.panels = first_lesson},
        {.panels = first_lesson | PANEL_BIT(PANEL_VARIABLES)},
        {.panels = first_lesson | PANEL_BIT(PANEL_APIS) | PANEL_BIT(PANEL_MACROTASKS)},
        {.panels = first_lesson | PANEL_BIT(PANEL_MICROTASKS) | PANEL_BIT(PANEL_MACROTASKS),
         .caption_rows = 9},
    };
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        for (int columns = LAYOUT_MIN_COLUMNS; columns <= MAX_COLUMNS; columns += 23)
            for (int rows = LAYOUT_MIN_ROWS; rows <= MAX_ROWS; rows++)
                check_tiling(columns, rows, &requests[i]);
}

static void the_seven_panels_fit_80x24_even_with_a_card(void **state) {
    (void)state;
    Layout layout = layout_compute(80, 24, &(LayoutRequest){.caption_rows = 8});
    assert_int_equal(layout.caption.height, 8);
    for (PanelId panel = PANEL_SOURCE; panel <= PANEL_CONSOLE; panel++)
        assert_int_equal(layout.panels[panel].width > 0, panel != PANEL_VARIABLES &&
                                                             panel != PANEL_PROMISES &&
                                                             panel != PANEL_PAGE);
}

static void promises_have_a_place_at_every_size(void **state) {
    (void)state;
    for (int columns = 80; columns <= MAX_COLUMNS; columns += 13)
        for (int rows = 24; rows <= MAX_ROWS; rows += 3) {
            Layout layout = layout_compute(columns, rows, &(LayoutRequest){.needs = &CROWDED});
            assert_true(layout.panels[PANEL_PROMISES].width > 0);
        }
}

static void a_card_moves_no_panel_sideways(void **state) {
    (void)state;
    Layout usual = layout_compute(80, 24, &(LayoutRequest){.needs = &CROWDED, .caption_rows = 4});
    Layout tall = layout_compute(80, 24, &(LayoutRequest){.needs = &CROWDED, .caption_rows = 9});
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++) {
        assert_int_equal(usual.panels[panel].x, tall.panels[panel].x);
        assert_int_equal(usual.panels[panel].width, tall.panels[panel].width);
    }
}

static void a_panel_gets_the_room_that_it_needs(void **state) {
    (void)state;
    static const PanelId panels[] = {PANEL_SOURCE, PANEL_STACK, PANEL_APIS, PANEL_CONSOLE};
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        LayoutNeeds needs = {.idle = PANEL_BIT(PANEL_PROMISES)};
        needs.panels[panels[i]].enough = needs.panels[panels[i]].whole = (Extent){50, 14};
        Layout layout = layout_compute(120, 36, &(LayoutRequest){.needs = &needs});
        assert_true(layout.panels[panels[i]].width >= 52);
        assert_true(layout.panels[panels[i]].height >= 16);
    }
}

static void a_small_window_is_refused(void **state) {
    (void)state;
    assert_true(layout_compute(LAYOUT_MIN_COLUMNS - 1, 24, &(LayoutRequest){0}).too_small);
    assert_true(layout_compute(80, LAYOUT_MIN_ROWS - 1, &(LayoutRequest){0}).too_small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(panels_tile_the_body_at_every_size),
        cmocka_unit_test(the_seven_panels_fit_80x24_even_with_a_card),
        cmocka_unit_test(promises_have_a_place_at_every_size),
        cmocka_unit_test(a_card_moves_no_panel_sideways),
        cmocka_unit_test(a_panel_gets_the_room_that_it_needs),
        cmocka_unit_test(a_small_window_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
