#include "support/test.h"
#include "ui/input/prompt.h"
#include "ui/session/keys.h"

#include <stdio.h>
#include <string.h>

static void every_key_has_one_action(void **state) {
    (void)state;
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const KeyBinding *binding = keys_binding(action);
        assert_true(binding->codes[0] && binding->description);
        for (int i = 0; i < KEYS_PER_ACTION && binding->codes[i]; i++) {
            assert_int_equal(keys_action((Key){.code = binding->codes[i]}), action);
            assert_int_equal(keys_action((Key){.code = binding->codes[i], .pasted = true}),
                             ACTION_NONE);
        }
    }
}

static void the_manual_has_the_key_table(void **state) {
    (void)state;
    Buf table = {0};
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const KeyBinding *binding = keys_binding(action);
        buf_printf(&table, "| %s | `", binding->group ? _(binding->group) : "");
        keys_add_names(&table, action);
        buf_printf(&table, "` | %s |\n", binding->description);
    }
    Buf manual = {0};
    assert_int_equal(buf_read_file(&manual, "../../docs/viewer.md", SIZE_MAX), 0);
    if (!strstr(manual.data, table.data)) {
        fputs(table.data, stderr);
        fail_msg("docs/viewer.md should have the rows above");
    }
    buf_done(&table);
    buf_done(&manual);
}

static void narrow_hints_drop_whole_items_but_keep_help_and_quit(void **state) {
    (void)state;
    Buf hints = {0};
    keys_add_hints(&hints, HINTS_PAUSED | HINTS_ALONE, 36);
    assert_string_equal(hints.data, "space play\t←→ step\t? help\tq quit\t");
    buf_done(&hints);
}

static void a_prompt_edits_by_character(void **state) {
    (void)state;
    Prompt prompt = {0};
    prompt_set(&prompt, "one 日本");
    const uint32_t codes[] = {KEYCODE_LEFT, KEYCODE_BACKSPACE, U'é', KEYCODE_HOME, KEYCODE_DELETE};
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        assert_int_equal(prompt_key(&prompt, (Key){.code = codes[i]}), PROMPT_EDITING);
    assert_int_equal(prompt_key(&prompt, (Key){.code = KEYCODE_ENTER, .pasted = true}),
                     PROMPT_EDITING);
    assert_string_equal(prompt.text.data, " ne é本");
    assert_int_equal(prompt_key(&prompt, (Key){.code = KEYCODE_ENTER}), PROMPT_ACCEPTED);
    prompt_done(&prompt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_has_one_action),
        cmocka_unit_test(the_manual_has_the_key_table),
        cmocka_unit_test(narrow_hints_drop_whole_items_but_keep_help_and_quit),
        cmocka_unit_test(a_prompt_edits_by_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
