/* The addon with which the npm package's launcher turns into loopscope.
 *
 * A launcher that stayed as the parent would have to pass on each signal, and could neither pass on
 * SIGKILL nor tell a Ctrl-C that the child has had already. Node 20 has no process.execve(). */
#include <errno.h>
#include <fcntl.h>
#include <node_api.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NULL if it is no string, or there is no memory. */
static char *copy_text(napi_env env, napi_value value) {
    size_t len = 0;
    if (napi_get_value_string_utf8(env, value, NULL, 0, &len) != napi_ok)
        return NULL;
    char *text = malloc(len + 1);
    if (text)
        napi_get_value_string_utf8(env, value, text, len + 1, NULL);
    return text;
}

/* What Node changed as it started, and an exec would hand down to the programs that we trace. */
static void undo_node(void) {
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        fcntl(fd, F_SETFD, 0);
}

/* become(path, ...argv) returns only by throwing. */
static napi_value become(napi_env env, napi_callback_info info) {
    size_t count = 0;
    napi_get_cb_info(env, info, &count, NULL, NULL, NULL);
    napi_value *values = (napi_value *)calloc(count + 1, sizeof(napi_value));
    char **words = (char **)calloc(count + 1, sizeof(char *));
    size_t copied = 0;
    if (values && words && napi_get_cb_info(env, info, &count, values, NULL, NULL) == napi_ok) {
        while (copied < count && (words[copied] = copy_text(env, values[copied])))
            copied++;
    }
    if (count >= 2 && copied == count) {
        undo_node();
        execv(words[0], words + 1);
    }
    napi_throw_error(env, NULL, strerror(errno));
    while (copied)
        free(words[--copied]);
    free((void *)words);
    free((void *)values);
    return NULL;
}

NAPI_MODULE_INIT() {
    (void)exports;
    napi_value function = NULL;
    napi_create_function(env, "become", NAPI_AUTO_LENGTH, become, NULL, &function);
    return function;
}
