/* The built-in loop as a program. loopscope starts it with the address of its door, where it is
 * handed a job and a ring; what it says on standard error when it cannot start is passed on. */
#include "door/door.h"
#include "door/job.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    EXIT_UNUSABLE = 2
};

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fprintf(stderr, "This is the built-in loop of loopscope %s, which starts it.\n",
                door_version());
        return EXIT_UNUSABLE;
    }
    Buf error = {0};
    Job job;
    DoorPass pass;
    int code = EXIT_UNUSABLE;
    TraceWriter *writer = door_enter(argv[1], 0, "", &pass, &error);
    if (writer && job_read(&job, pass.job_fd) == 0) {
        code = runtime_main(&job.options, writer);
        job_done(&job);
    } else if (writer) {
        fprintf(stderr, "loopscope-builtin: cannot read the job: %s\n", strerror(errno));
    } else if (error.len) {
        fprintf(stderr, "loopscope-builtin: %s\n", error.data);
    }
    trace_writer_free(writer);
    buf_done(&error);
    return code;
}
