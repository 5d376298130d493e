#include "support/test.h"
#include "ui/scene/layout.h"

#include <string.h>

enum {
    MAX_COLUMNS = 210,
    MAX_ROWS = 60
};

/* The panels fill the body exactly, but for the border that the queue panels may share. */
static void check_tiling(int columns, int rows, const LayoutRequest *request) {
    Layout layout = layout_compute(columns, rows, request);
    int covers[MAX_ROWS][MAX_COLUMNS];
    memset(covers, 0, sizeof covers);
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++) {
        Rect rect = layout.panels[panel];
        if (!rect.width)
            continue;
        assert_in_range(rect.width, 14, columns - rect.x);
        assert_in_range(rect.height, 3, rows - rect.y);
        for (int y = rect.y; y < rect.y + rect.height; y++)
            for (int x = rect.x; x < rect.x + rect.width; x++)
                covers[y][x]++;
    }
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            if (covers[y][x] != 2 || y != layout.panels[PANEL_MACROTASKS].y)
                assert_int_equal(covers[y][x], rect_contains(layout.body, x, y));
    assert_int_equal(layout.caption.y, layout.body.y + layout.body.height);
    assert_int_equal(layout.caption.y + layout.caption.height + layout.hints.height, rows);
}

static void panels_tile_the_body_at_every_size(void **state) {
    (void)state;
    PanelSet first_lesson =
        PANEL_BIT(PANEL_SOURCE) | PANEL_BIT(PANEL_STACK) | PANEL_BIT(PANEL_CONSOLE);
    const LayoutRequest requests[] = {
        {0},
        {.caption_rows = 9},
        {.guest = PANEL_TIMELINE, .no_hints = true},
        {.zoomed = PANEL_CONSOLE},
        {.panels = first_lesson},
        {.panels = first_lesson | PANEL_BIT(PANEL_VARIABLES)},
        {.panels = first_lesson | PANEL_BIT(PANEL_APIS) | PANEL_BIT(PANEL_MACROTASKS)},
        {.panels = first_lesson | PANEL_BIT(PANEL_MICROTASKS) | PANEL_BIT(PANEL_MACROTASKS),
         .caption_rows = 9},
    };
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        for (int columns = LAYOUT_MIN_COLUMNS; columns <= MAX_COLUMNS; columns += 11)
            for (int rows = LAYOUT_MIN_ROWS; rows <= MAX_ROWS; rows++)
                check_tiling(columns, rows, &requests[i]);
}

static void the_seven_panels_fit_80x24_even_with_a_card(void **state) {
    (void)state;
    Layout layout = layout_compute(80, 24, &(LayoutRequest){.caption_rows = 8});
    assert_int_equal(layout.caption.height, 8);
    for (PanelId panel = PANEL_SOURCE; panel <= PANEL_CONSOLE; panel++)
        assert_int_equal(layout.panels[panel].width > 0, panel != PANEL_VARIABLES);
}

static void every_panel_fits_120x36(void **state) {
    (void)state;
    Layout layout = layout_compute(120, 36, &(LayoutRequest){0});
    for (PanelId panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++)
        assert_true(layout.panels[panel].width > 0);
}

static void the_source_gets_its_share_of_rows(void **state) {
    (void)state;
    static const int sizes[][3] = {{80, 24, 9}, {120, 36, 13}, {200, 50, 21}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        Layout layout = layout_compute(sizes[i][0], sizes[i][1],
                                       &(LayoutRequest){.spared = PANEL_BIT(PANEL_PROMISES)});
        assert_true(rect_inset(layout.panels[PANEL_SOURCE], 1, 1).height >= sizes[i][2]);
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
        cmocka_unit_test(every_panel_fits_120x36),
        cmocka_unit_test(the_source_gets_its_share_of_rows),
        cmocka_unit_test(a_small_window_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
