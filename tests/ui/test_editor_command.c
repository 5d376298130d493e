#include "base/mem.h"
#include "support/test.h"
#include "ui/app/editor_command.h"

static void the_line_goes_only_to_editors_that_take_one(void **state) {
    (void)state;
    static const struct {
        const char *editor;
        uint32_t line;
        const char *command;
    } rows[] = {
        {"vim", 7, "exec vim +7 \"$0\""},
        {"vim", 0, "exec vim \"$0\""},
        {"/usr/bin/nano -w", 7, "exec /usr/bin/nano -w +7 \"$0\""},
        {"hx", 7, "exec hx \"$0:7\""},
        {"code --wait", 7, "exec code --wait --goto \"$0:7\""},
        {"ed", 7, "exec ed \"$0\""},
        {"sed -i s/a/vi", 7, "exec sed -i s/a/vi \"$0\""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Buf command = {0};
        editor_command_add(&command, rows[i].editor, rows[i].line);
        assert_string_equal(command.data, rows[i].command);
        buf_done(&command);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_line_goes_only_to_editors_that_take_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
