#include "cli/cli.h"

#include "report/findings.h"

#include <stdio.h>

int command_findings(const CliArgs *args) {
    int status;
    Timeline *timeline = cli_load(&args->run, &status);
    if (timeline == NULL) {
        return status;
    }
    Findings findings = findings_collect(timeline);
    Buf text = {0};
    if (args->json) {
        findings_add_json(&text, timeline, &findings);
    } else if (findings.count > 0) {
        findings_add_text(&text, timeline, &findings);
    } else {
        buf_puts(&text, "No findings in this run.\n");
    }
    fputs(buf_text(&text), stdout);
    status = findings.count > 0 ? CLI_FINDING : status;
    buf_done(&text);
    findings_done(&findings);
    timeline_free(timeline);
    return status;
}
