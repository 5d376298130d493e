#include "run/node_report.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAMED = 4,     /* the rest are counted: a test run can start hundreds */
    COMMAND_COLS = 48, /* enough to recognise a command by */
};

typedef struct {
    long pid;
    const char *text;
    size_t len;
} Line;

/* Finds the next line that begins with `word`, and moves `*at` past it. */
static bool next_line(const char **at, const char *word, Line *line) {
    size_t word_len = strlen(word);
    while (**at) {
        const char *start = *at;
        const char *end = strchrnul(start, '\n');
        *at = *end ? end + 1 : end;
        if (strncmp(start, word, word_len) != 0 || start[word_len] != ' ')
            continue;
        char *after_pid = NULL;
        line->pid = strtol(start + word_len, &after_pid, 10);
        line->text = after_pid < end ? after_pid + 1 : end;
        line->len = (size_t)(end - line->text);
        return true;
    }
    return false;
}

static bool find_line(const char *report, const char *word, long pid, Line *line) {
    while (next_line(&report, word, line)) {
        if (line->pid == pid)
            return true;
    }
    return false;
}

static void add_command(Buf *out, const Line *seen) {
    buf_putc(out, '`');
    text_add_clipped(out, seen->text, seen->len, COMMAND_COLS);
    buf_putc(out, '`');
}

/* Appends `lead_in` and every process but one, if there are any. Returns how many there are. */
static int add_others(Buf *out, const char *report, long except_pid, const char *lead_in) {
    int count = 0;
    Line seen;
    Line late;
    for (const char *at = report; next_line(&at, "seen", &seen);) {
        if (seen.pid == except_pid || ++count > MAX_NAMED)
            continue;
        buf_puts(out, count == 1 ? lead_in : ", ");
        add_command(out, &seen);
        if (find_line(report, "late", seen.pid, &late)) {
            buf_puts(out, " (which ran ");
            text_add_safe(out, late.text, late.len);
            buf_puts(out, " later)");
        }
    }
    if (count > MAX_NAMED)
        buf_printf(out, " and %d more", count - MAX_NAMED);
    return count;
}

bool node_report_add_failure(Buf *out, const char *report) {
    Line failed;
    if (!next_line(&report, "failed", &failed))
        return false;
    text_add_safe(out, failed.text, failed.len);
    buf_puts(out, "; name another with --node=PATH, or install loopscope again");
    return true;
}

void node_report_add_summary(Buf *out, const char *report) {
    Line traced;
    Line seen;
    const char *at = report;
    if (!next_line(&at, "traced", &traced) || !find_line(report, "seen", traced.pid, &seen)) {
        buf_puts(out, "nothing was traced: ");
        if (!add_others(out, report, 0, "no code outside node_modules ran in "))
            buf_puts(out,
                     "the command started no node, or none that took the probe from NODE_OPTIONS");
        return;
    }
    buf_puts(out, "traced ");
    add_command(out, &seen);
    buf_printf(out, " (pid %ld), the first process to run your code (", traced.pid);
    text_add_safe(out, traced.text, traced.len);
    buf_putc(out, ')');
    add_others(out, report, traced.pid, "; left out ");
}
