#include "cli/cli.h"

#include "report/why_run.h"

#include <stdio.h>

static bool is_cut(const CliRun *run, WhyFound found) {
    bool cut = timeline_is_cut(family_open(run->family, found.scope.member));
    family_close(run->family, found.scope.member);
    return cut;
}

/* Prints the answer, and returns the exit code. */
static int answer(const CliArgs *args, const CliRun *run, const WhyFound found[2], int status) {
    WhyForm form = args->json ? WHY_AS_JSON : args->all ? WHY_AS_FULL_TEXT : WHY_AS_TEXT;
    Buf text = {0};
    bool guaranteed = false;
    if (args->operand_count == 2) {
        guaranteed = why_run_compare(&text, run->outline, found[0], found[1], form);
    } else {
        why_run_explain(&text, run->outline, found[0], form);
    }
    fputs(buf_text(&text), stdout);
    buf_done(&text);
    if (!args->require_guaranteed) {
        return status;
    }
    /* What is cut off may hold the missing callback, or a rival that undoes a proof. */
    bool is_open =
        (!found[0].ran && is_cut(run, found[0])) || (!found[1].ran && is_cut(run, found[1]));
    if (is_open) {
        return CLI_LIMIT;
    }
    return guaranteed ? cli_all_clear(run, status) : CLI_FINDING;
}

/* A name that the main process has hides the same name in any other. */
static void remark_on_coverage(const CliRun *run, const WhyFound found[2], int count) {
    if (found[0].scope.member == run->scope.member &&
        found[count - 1].scope.member == run->scope.member) {
        cli_remark_on_others(run);
    } else {
        cli_remark_on_gaps(run);
    }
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
    WhyFound found[2] = {0};
    Buf error = {0};
    for (int i = 0; i < args->operand_count && status != CLI_USAGE; i++) {
        if (why_run_find(run.outline, cli_only(&run), args->operands[i], &found[i], &error) < 0) {
            if (family_is_known(run.family)) {
                cli_remark_on_gaps(&run);
            }
            status = cli_fail("%s", buf_text(&error));
        }
    }
    if (status != CLI_USAGE) {
        remark_on_coverage(&run, found, args->operand_count);
        status = answer(args, &run, found, status);
    }
    buf_done(&error);
    cli_unload(&run);
    return status;
}
