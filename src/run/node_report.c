#include "run/node_report.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAMED = 4,     /* the rest are counted: a test run can start hundreds */
    COMMAND_COLS = 48, /* enough to recognise a command by */
    ANY_PROCESS = 0,
};

void node_report_note(NodeReport *report, const DoorCall *call, bool admitted) {
    report->calls =
        mem_reserve(report->calls, &report->capacity, report->count + 1, sizeof *report->calls);
    report->calls[report->count++] = *call;
    if (admitted)
        report->traced = call->pid;
}

void node_report_done(NodeReport *report) {
    free(report->calls);
}

/* The text of the first such call, or NULL. */
static const char *find(const NodeReport *report, DoorPurpose purpose, pid_t pid) {
    for (size_t i = 0; i < report->count; i++) {
        const DoorCall *call = &report->calls[i];
        if (call->purpose == purpose && (pid == ANY_PROCESS || call->pid == pid))
            return call->text;
    }
    return NULL;
}

static void add_command(Buf *out, const char *command) {
    buf_putc(out, '`');
    text_add_clipped(out, command, strlen(command), COMMAND_COLS);
    buf_putc(out, '`');
}

/* Appends `lead_in` and every process but the traced one, if there are any. Returns how many. */
static int add_others(Buf *out, const NodeReport *report, const char *lead_in) {
    int count = 0;
    for (const DoorCall *call = report->calls; call < report->calls + report->count; call++) {
        if (call->purpose != DOOR_SEEN || call->pid == report->traced || ++count > MAX_NAMED)
            continue;
        buf_puts(out, count == 1 ? lead_in : ", ");
        add_command(out, call->text);
        const char *late = find(report, DOOR_RING, call->pid);
        if (late) {
            buf_puts(out, " (which ran ");
            text_add_safe(out, late, strlen(late));
            buf_puts(out, " later)");
        }
    }
    if (count > MAX_NAMED)
        buf_printf(out, " and %d more", count - MAX_NAMED);
    return count;
}

bool node_report_add_failure(Buf *out, const NodeReport *report) {
    const char *reason = find(report, DOOR_FAILED, ANY_PROCESS);
    if (!reason)
        return false;
    text_add_safe(out, reason, strlen(reason));
    buf_puts(out, "; name another with --node=PATH, or install loopscope again");
    return true;
}

void node_report_add_summary(Buf *out, const NodeReport *report) {
    const char *command = report->traced ? find(report, DOOR_SEEN, report->traced) : NULL;
    if (!command) {
        buf_puts(out, "nothing was traced: ");
        if (!report->count || !add_others(out, report, "no code outside node_modules ran in "))
            buf_puts(out,
                     "the command started no node, or none that took the probe from NODE_OPTIONS");
        return;
    }
    const char *file = find(report, DOOR_RING, report->traced);
    buf_puts(out, "traced ");
    add_command(out, command);
    buf_printf(out, " (pid %d), the first process to run your code (", (int)report->traced);
    text_add_safe(out, file, strlen(file));
    buf_putc(out, ')');
    add_others(out, report, "; left out ");
}
