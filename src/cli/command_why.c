#include "cli/cli.h"

#include "report/why.h"

#include <stdio.h>

/* Appends the answer. Returns whether A is guaranteed to come before B. */
static bool add_answer(Buf *out, const CliArgs *args, const Timeline *timeline,
                       const WhySubject subjects[2]) {
    bool two = args->operand_count == 2;
    bool guaranteed = false;
    Answer answer = {0};
    if (two && args->json) {
        guaranteed = why_compare_json(out, timeline, subjects[0], subjects[1]);
    } else if (two) {
        guaranteed = why_compare(&answer, timeline, subjects[0], subjects[1]);
    } else if (args->json) {
        why_explain_json(out, timeline, subjects[0]);
    } else {
        (args->all ? why_explain_all : why_explain)(&answer, timeline, subjects[0]);
    }
    answer_add_text(out, &answer);
    answer_done(&answer);
    return guaranteed;
}

static bool has_run(const Timeline *timeline, WhySubject subject) {
    TraceType type = timeline_event(timeline, subject.event).type;
    return type != TRACE_WAIT && type != TRACE_ENQUEUE;
}

int command_why(const CliArgs *args) {
    if (args->require_guaranteed && args->operand_count != 2) {
        return cli_fail("--require-guaranteed holds an order, so it needs both A and B");
    }
    CliRun run;
    int status = cli_load(&run, &args->run, args->only);
    if (status == CLI_USAGE) {
        return status;
    }
    const Timeline *timeline = run.timeline;
    cli_remark_on_others(&run);
    WhySubject subjects[2] = {0};
    Buf text = {0};
    for (int i = 0; i < args->operand_count && status != CLI_USAGE; i++) {
        if (why_resolve(timeline, args->operands[i], &subjects[i], &text) < 0) {
            status = cli_fail("%s", buf_text(&text));
        }
    }
    if (status != CLI_USAGE) {
        bool guaranteed = add_answer(&text, args, timeline, subjects);
        /* What is cut off may hold the missing callback, or a rival that undoes a proof. */
        bool refuted =
            !guaranteed && (!timeline_is_cut(timeline) ||
                            (has_run(timeline, subjects[0]) && has_run(timeline, subjects[1])));
        if (args->require_guaranteed) {
            status = refuted ? CLI_FINDING : cli_all_clear(&run, status);
        }
        fputs(buf_text(&text), stdout);
    }
    buf_done(&text);
    cli_unload(&run);
    return status;
}
