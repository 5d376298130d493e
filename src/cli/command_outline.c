#include "cli/cli.h"

#include "report/outline.h"

#include <stdio.h>

int command_outline(const CliArgs *args) {
    CliRun run;
    int status = cli_load(&run, &args->run, args->only);
    if (status == CLI_USAGE)
        return status;
    Buf text = {0};
    outline_split_requests(run.outline);
    outline_update(run.outline);
    (args->json ? outline_add_json : outline_add_text)(&text, run.outline, cli_only(&run));
    fputs(buf_text(&text), stdout);
    if (!family_is_known(run.family) || family_unlisted_count(run.family) ||
        family_dropped_us(run.family))
        cli_remark_on_gaps(&run);
    buf_done(&text);
    cli_unload(&run);
    return status;
}
