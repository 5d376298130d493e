#include "cli/cli.h"

#include "run/run.h"

#include <signal.h>
#include <sys/resource.h>

/* A shell can tell a death by signal from an exit code, so pass it on as one. */
static int die_of(int number) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(number, SIG_DFL);
    raise(number);
    return 128 + number;
}

int command_run(const CliArgs *args) {
    RunOptions options = args->run;
    options.pass_output = true;
    Family *family = family_new();
    Buf error = {0};
    int status = CLI_DONE;
    int signal = 0;
    if (run_to_end(&options, family, NULL, NULL, &error) < 0) {
        status = cli_fail("%s", buf_text(&error));
    } else if (family_finish(family)->limit) {
        status = cli_judge(family);
    } else {
        const TraceEvent *finish = family_finish(family);
        if (finish->text_len)
            cli_remark("%.*s", (int)finish->text_len, finish->text);
        cli_remark_on_schedule(&options, family);
        status = (int)finish->code;
        signal = (int)finish->signal;
    }
    buf_done(&error);
    family_free(family);
    return signal ? die_of(signal) : status;
}
