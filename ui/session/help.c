#include "ui/session/internal.h"
#include "ui/session/sheet.h"

#include "base/mem.h"

enum {
    KEY_COLS = 14,
    COLUMN_COLS = 56
};

static void add_row(Sheet *sheet, const char *key, const char *meaning) {
    sheet_add(sheet, (SheetLine){.text = key,
                                 .beside = _(meaning),
                                 .beside_x = KEY_COLS,
                                 .style = BOLD(ROLE_ACCENT),
                                 .indent = 2});
}

/* These mean something else on the outline. */
static void add_outline_keys(Sheet *sheet) {
    sheet_add_text(sheet, BOLD(ROLE_TEXT), _("On the outline"));
    Buf keys = {0};
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        if (!keys_outline_description(action))
            continue;
        buf_truncate(&keys, 0);
        keys_add_names(&keys, action);
        add_row(sheet, keys.data, keys_outline_description(action));
    }
    buf_done(&keys);
}

void session_open_help(Session *session) {
    static const char *const marks[][2] = {
        {"▶ ›", N_("the running line, and its callers")},
        {"▸", N_("the line that scheduled the callback")},
        {"wait(9)", N_("a nameless callback of that call")},
        {NC_("mark", "drain"), N_("running microtasks until none is left")},
        {NC_("mark", "turn"), N_("one trip round the ring of phases")},
        {"‖", N_("a function is paused at this await")},
        {"◆", N_("a breakpoint")},
        {"≈", N_("inferred rather than seen")},
        {"!", N_("written to standard error")},
        {NC_("mark", "click"), N_("select; click again to jump")},
    };
    Sheet *sheet = sheet_open(session, _("Help"), (SheetOwner){.column_cols = COLUMN_COLS});
    if (session->outline.shown)
        add_outline_keys(sheet);
    Buf keys = {0};
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const KeyBinding *binding = keys_binding(action);
        bool is_for_parts = action >= ACTION_OUTLINE && action <= ACTION_UNFOLD_OTHERS;
        if (is_for_parts && !family_is_known(session->family))
            continue;
        if (binding->group)
            sheet_add_text(sheet, BOLD(ROLE_TEXT), _(binding->group));
        buf_truncate(&keys, 0);
        keys_add_names(&keys, action);
        add_row(sheet, keys.data, binding->description);
    }
    buf_done(&keys);
    sheet_add_text(sheet, BOLD(ROLE_TEXT), _("On the screen"));
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        add_row(sheet, _(marks[i][0]), marks[i][1]);
}
