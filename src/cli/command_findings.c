#include "cli/cli.h"

#include "report/survey.h"

#include <stdio.h>

int command_findings(const CliArgs *args) {
    CliRun run;
    int status = cli_load(&run, &args->run, args->only);
    if (status == CLI_USAGE)
        return status;
    if (run.narrowed && run.scope.member == MEMBER_TERMINAL) {
        cli_unload(&run);
        return cli_fail("--only terminal is output alone, and has no callbacks to find trouble in");
    }
    Survey survey = survey_make(run.outline, cli_only(&run), args->json);
    if (!args->json) {
        prose_add_line(&survey.findings, survey.count ? ""
                                         : survey.gaps.len
                                             ? _("No findings as far as the trace goes.")
                                             : _("No findings in this run."));
        survey_add_coverage(&survey.findings, &survey, run.outline, cli_only(&run));
    }
    fputs(buf_text(&survey.findings), stdout);
    if (args->json)
        cli_remark_on_each_gap(buf_text(&survey.gaps));
    status = survey.count > 0 ? CLI_FINDING : cli_all_clear(&run, status);
    survey_done(&survey);
    cli_unload(&run);
    return status;
}
