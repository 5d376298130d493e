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
    } else {
        findings_add_text(&text, timeline, &findings);
        findings_add_conclusion(&text, timeline, &findings);
    }
    fputs(buf_text(&text), stdout);
    status = findings.count > 0 ? CLI_FINDING : cli_all_clear(timeline, status);
    buf_done(&text);
    findings_done(&findings);
    timeline_free(timeline);
    return status;
}
