#include "run/node_program.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum {
    OLDEST_NODE = 20,
    ANSWER_BYTES = 32,
    PATIENCE_MS = 10000, /* a version manager's shim on a busy machine still answers in time */
};

/* Ours, less the user's preloads, which would run once more, and certificates, which are slow to
 * read. The caller frees the list. */
static char **plain_environment(void) {
    static const char PRELOADS[] = "NODE_OPTIONS=";
    static const char CERTIFICATES[] = "NODE_EXTRA_CA_CERTS=";
    size_t count = 0;
    while (environ[count])
        count++;
    char **plain = (char **)mem_alloc(count + 1, sizeof(char *));
    for (char **from = environ, **to = plain; *from; from++) {
        if (strncmp(*from, PRELOADS, strlen(PRELOADS)) != 0 &&
            strncmp(*from, CERTIFICATES, strlen(CERTIFICATES)) != 0)
            *to++ = *from;
    }
    return plain;
}

/* Returns 0, or an errno value. */
static int spawn(const char *const *argv, int output_fd, pid_t *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDERR_FILENO);
    char **env = plain_environment();
    int failure = posix_spawnp(pid, argv[0], &actions, NULL, (char *const *)argv, env);
    free((void *)env);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Fills `answer`, which is zeroed, with the start of what the program prints. */
static int ask(const char *const *argv, char answer[ANSWER_BYTES]) {
    int ends[2];
    pid_t pid = 0;
    int failure = -uv_pipe(ends, 0, 0);
    if (failure)
        return failure;
    failure = spawn(argv, ends[1], &pid);
    close(ends[1]);
    if (!failure) {
        struct pollfd readable = {.fd = ends[0], .events = POLLIN};
        if (poll(&readable, 1, PATIENCE_MS) > 0 && read(ends[0], answer, ANSWER_BYTES - 1) < 0)
            failure = errno;
        kill(pid, SIGKILL);
        waitpid(pid, NULL, 0);
    }
    close(ends[0]);
    return failure;
}

int node_program_check(const char *program, Buf *error) {
    /* `explore` would ask before every run. */
    static Buf approved;
    if (approved.len && strcmp(approved.data, program) == 0)
        return 0;
    char answer[ANSWER_BYTES] = {0};
    int failure = ask((const char *[]){program, "--version", NULL}, answer);
    long major = answer[0] == 'v' ? strtol(answer + 1, NULL, 10) : -1;
    if (major >= OLDEST_NODE) {
        buf_truncate(&approved, 0);
        buf_puts(&approved, program);
        return 0;
    }

    const char *text = _("{program} is version {version}, which is too old");
    if (failure == ENOENT && !strchr(program, '/'))
        text = _("there is no {program} on PATH");
    else if (failure)
        text = _("cannot run {program} ({reason})");
    else if (major < 0)
        text = _("`{program} --version` does not answer as Node.js does");
    answer[1 + strspn(answer + 1, "0123456789.")] = '\0';
    Buf problem = {0};
    lang_add(&problem, text, {"program", program}, {"version", answer + 1},
             {"reason", strerror(failure)});
    lang_add(error, _("{reason}; install Node.js {version} or later, or name one with --node=PATH"),
             {"reason", problem.data}, {"version", NUMBER(OLDEST_NODE)});
    buf_done(&problem);
    return -1;
}

bool node_program_parses(const char *program, const char *checker, bool is_code,
                         const char *script) {
    char answer[ANSWER_BYTES] = {0};
    const char *argv[] = {program, "--no-warnings",           "--experimental-vm-modules",
                          checker, is_code ? "code" : "file", script,
                          NULL};
    return ask(argv, answer) == 0 && strcmp(answer, "yes") == 0;
}
