#include "cli/cli.h"

#include "base/text.h"
#include "retest/retest.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_cut(const CliRun *run, WhyFound found) {
    bool cut = timeline_is_cut(family_open(run->family, found.scope.member));
    family_close(run->family, found.scope.member);
    return cut;
}

static void add_word(Buf *out, const char *word) {
    buf_putc(out, ' ');
    text_add_shell_word(out, word);
}

/* This command, as one that tests the order. A recording gives way to its script, if that is at
 * hand. */
static void add_command(Buf *out, const CliArgs *args, const CliRun *run) {
    const TraceEvent *begin = timeline_begin(family_main(run->family));
    bool is_recording = run_options_is_recording(&args->run);
    const char *script = timeline_string(family_main(run->family), begin->site.file);
    if (is_recording && access(script, R_OK) != 0)
        return;
    buf_printf(out, "%s why --require-guaranteed", cli_program());
    if (is_recording && begin->host != HOST_BUILTIN)
        buf_printf(out, " --%s", trace_host_word(begin->host));
    bool has_passed_name = false;
    for (char *const *word = args->argv + 1; *word; word++) {
        if (!has_passed_name && strcmp(*word, "why") == 0)
            has_passed_name = true;
        else if (is_recording && strcmp(*word, args->run.path) == 0)
            add_word(out, script);
        else if (strcmp(*word, "--require-guaranteed") != 0)
            add_word(out, *word);
    }
}

/* Runs the program again, and writes the answer anew with what came of that. */
static int test(const CliArgs *args, const CliRun *run, const WhyFound found[2], WhyForm form,
                Buf *text) {
    if (run_options_is_recording(&args->run)) {
        cli_say(_("this order has conditions, and a recording cannot be run again to test them"));
        return CLI_FINDING;
    }
    cli_say(_("this order has conditions, so the program runs again, side effects and all, with "
              "its races and delays turned the other way"));
    RetestQuestion question = {run->outline, cli_only(run), args->operands, found};
    Retest retest = retest_run(&question, &run->options, args->search);
    WhyRetest told = {.runs = retest.runs, .summary = buf_text(&retest.summary)};
    if (retest.status == RETEST_SWAPPED) {
        told.schedule = buf_text(&retest.schedule);
    }
    buf_truncate(text, 0);
    why_run_compare(text, run->outline, found[0], found[1], form, &told);
    if (retest.status == RETEST_UNFINISHED && form == WHY_AS_JSON)
        cli_remark("%s", told.summary);
    int status = retest.status == RETEST_HELD      ? CLI_DONE
                 : retest.status == RETEST_SWAPPED ? CLI_FINDING
                                                   : CLI_LIMIT;
    retest_done(&retest);
    return status;
}

/* Prints the answer, and returns the exit code. */
static int answer(const CliArgs *args, const CliRun *run, const WhyFound found[2], int status) {
    WhyForm form = args->json ? WHY_AS_JSON : args->all ? WHY_AS_FULL_TEXT : WHY_AS_TEXT;
    Buf text = {0};
    WhyVerdict verdict = WHY_NOT_GUARANTEED;
    if (args->operand_count == 2) {
        Buf command = {0};
        add_command(&command, args, run);
        verdict = why_run_compare(&text, run->outline, found[0], found[1], form,
                                  &(WhyRetest){.command = command.len ? buf_text(&command) : NULL});
        buf_done(&command);
    } else {
        why_run_explain(&text, run->outline, found[0], form);
    }
    if (args->require_guaranteed) {
        int tested = verdict == WHY_UNLESS ? test(args, run, found, form, &text) : CLI_DONE;
        /* What is cut off may hold the missing callback, or a rival that undoes a proof. */
        if ((!found[0].ran && is_cut(run, found[0])) || (!found[1].ran && is_cut(run, found[1])))
            status = CLI_LIMIT;
        else if (verdict == WHY_NOT_GUARANTEED)
            status = CLI_FINDING;
        else
            status = tested == CLI_DONE ? cli_all_clear(run, status) : tested;
    }
    fputs(buf_text(&text), stdout);
    buf_done(&text);
    return status;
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
