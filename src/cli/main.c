#include "cli/manual.h"
#include "cli/prepare.h"
#include "door/door.h"
#include "trace/recording.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* If one of the three is closed, the next file that we open would take its place. */
static void open_standard_descriptors(void) {
    int fd = 0;
    do
        fd = open("/dev/null", O_RDWR);
    while (fd >= 0 && fd <= STDERR_FILENO);
    close(fd);
}

static bool has_terminal(void) {
    const char *term = getenv("TERM");
    return isatty(STDOUT_FILENO) && term && *term && strcmp(term, "dumb") != 0;
}

/* Where there is nothing to draw on, the viewer's command line is taken as trace's. */
static void fall_back_to_trace(CommandLine *line) {
    const Given *given = &line->given;
    if (line->command->bit != FOR_VIEW || (has_terminal() && !given->args.json))
        return;
    while (line->command->bit != FOR_TRACE)
        line->command++;
}

static int run_command(CommandLine *line) {
    bool names_program = line->operand_count || line->given.eval || line->given.args.run.args[0];
    if (line->command->bit == FOR_VIEW && !names_program && !has_terminal())
        return cli_fail("the list of lessons needs a terminal; name a FILE, or see --help");
    Prepared prepared;
    fall_back_to_trace(line);
    int status = prepare_args(&prepared, line);
    if (status == 0)
        status = line->command->run(&prepared.args);
    if (status != CLI_USAGE && line->command->bit != FOR_RUN)
        cli_remark_on_platform(&prepared.args.run);
    prepare_done(&prepared);
    return status;
}

static int act(CommandLine *line) {
    const Given *given = &line->given;
    if (given->help)
        manual_print_help(line->command);
    else if (given->version)
        printf("loopscope %s (recording format %d)\n", LOOPSCOPE_VERSION, RECORDING_VERSION);
    else if (given->manual == MANUAL_MAN)
        manual_print_man_page();
    else if (given->manual == MANUAL_BASH)
        manual_print_bash_completion();
    else if (given->manual == MANUAL_ZSH)
        manual_print_zsh_completion();
    else
        return run_command(line);
    return CLI_DONE;
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], DOOR_FAILURE_FLAG) == 0)
        return door_tell(argv[2], (DoorCall){.purpose = DOOR_FAILED, .pid = getppid()}, argv[3]) <
               0;
    open_standard_descriptors();
    cli_note_program(argv[0]);
    /* A file-size limit should be an error that we can report, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);

    CommandLine line;
    int status = parse_command_line(&line, argc, argv);
    if (status == 0)
        status = act(&line);
    parse_done(&line);
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_fail("cannot write to standard output");
    return status;
}
