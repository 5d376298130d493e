#include "base/mem.h"
#include "support/test.h"
#include "ui/scene/syntax.h"

#include <string.h>

static char letter_for(Role role) {
    switch (role) {
    case ROLE_KEYWORD:
        return 'k';
    case ROLE_STRING:
        return 's';
    case ROLE_COMMENT:
        return 'c';
    default:
        return '.';
    }
}

static void markup_is_not_taken_for_javascript(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"<p id='a'>if it's < 2</p>", "kk....sssk...........kkkk"},
        {"<!-- <script>", "ccccccccccccc"},
        {"--><SCRIPT defer>", "ccckkkkkkk......k"},
        {"if (a <b) 'x' // y", "kk........sss.cccc"},
        {"</script> if", "kkkkkkkkk..."},
    };
    SyntaxOpen open = '<';
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        TimelineText line = {rows[i][0], strlen(rows[i][0])};
        char letters[32] = {0};
        for (size_t at = 0; at < line.len;) {
            SyntaxToken token = syntax_next(line, at, &open);
            memset(letters + at, letter_for(token.role), token.len);
            at += token.len;
        }
        assert_string_equal(letters, rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_is_not_taken_for_javascript),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
