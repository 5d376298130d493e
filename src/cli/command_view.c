#include "cli/cli.h"

#include "ui/app/app.h"

#include <signal.h>
#include <sys/stat.h>

/* One with a main or an index.js has been taken for that script already. */
static bool is_folder(const RunOptions *run) {
    struct stat status;
    return run->path && !run->source && stat(run->path, &status) == 0 && S_ISDIR(status.st_mode);
}

int command_view(const CliArgs *args) {
    if (args->watch && (args->run.source || run_options_is_recording(&args->run)))
        return cli_fail("--watch needs a script that is in a file");
    if (args->run.last_us && run_options_is_recording(&args->run))
        return cli_fail("%s is a recording; `loopscope record --last` saves just its end",
                        args->run.path);
    AppConfig config = {
        .session = {.run = args->run,
                    .only = args->only,
                    .play = args->play,
                    .watch = args->watch,
                    .unfolded = args->all,
                    .speed = args->speed,
                    .search = args->search},
        .folder = is_folder(&args->run) ? args->run.path : NULL,
        .predict = args->predict,
        .color = args->color,
        .ascii = args->ascii,
    };
    Buf error = {0};
    AppResult result = app_run(&config, &error);
    if (error.len)
        cli_fail("%s", error.data);
    buf_done(&error);
    /* Whoever started us should see that it was the signal. */
    if (result.signal && signal(result.signal, SIG_DFL) != SIG_ERR)
        raise(result.signal);
    return result.unusable ? CLI_USAGE : CLI_DONE;
}
