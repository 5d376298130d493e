#include "ui/term/rescue.h"

#include "base/mem.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGQUIT};

enum {
    MAX_RESET_BYTES = 256,
    STACK_BYTES = 64 << 10
};

/* A signal handler has no other way to reach these. */
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static struct {
    char reset[MAX_RESET_BYTES];
    struct termios modes;
    struct sigaction previous[COUNT_OF(FATAL_SIGNALS)];
    char stack[STACK_BYTES]; /* the crash may be that the usual one has run out */
} rescue;

static void on_fatal_signal(int signal) {
    ssize_t written = write(STDOUT_FILENO, rescue.reset, strlen(rescue.reset));
    (void)written;
    tcsetattr(STDOUT_FILENO, TCSANOW, &rescue.modes);
    rescue_disarm();
    raise(signal);
}

void rescue_arm(const char *reset, const struct termios *modes) {
    snprintf(rescue.reset, sizeof rescue.reset, "%s", reset);
    rescue.modes = *modes;
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = rescue.stack, .ss_size = sizeof rescue.stack}, NULL);
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, &rescue.previous[i]);
}

void rescue_disarm(void) {
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &rescue.previous[i], NULL);
}
