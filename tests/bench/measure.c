/* bench_measure COMMAND...: prints the wall time and the peak memory of a command, whose own output
 * is discarded. The memory is that of its largest process. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

int main(int argc, char **argv) {
    if (argc < 2)
        return 2;
    uint64_t start_ns = uv_hrtime();
    pid_t pid = fork();
    if (pid == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (pid < 0 || wait4(pid, &status, 0, &usage) < 0)
        return 2;
    double cpu_ms = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
                    (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
    printf("{\"ms\": %.3f, \"cpuMs\": %.3f, \"mb\": %.1f, \"status\": %d}\n",
           (double)(uv_hrtime() - start_ns) / 1e6, cpu_ms, (double)usage.ru_maxrss / 1024,
           WIFEXITED(status) ? WEXITSTATUS(status) : -1);
    return 0;
}
