#include "course/traced.h"

#include "run/run.h"

#include <stdlib.h>
#include <string.h>

RunOptions traced_options(const char *path, const char *source) {
    RunOptions options = run_options_default();
    options.self_path = getenv("LOOPSCOPE");
    options.path = path;
    options.source = source;
    options.source_len = strlen(source);
    return options;
}

Timeline *traced_run(const RunOptions *options) {
    Timeline *timeline = timeline_new();
    Buf error = {0};
    if (run_to_end(options, timeline, NULL, NULL, &error) != 0)
        fail_msg("%s", buf_text(&error));
    buf_done(&error);
    return timeline;
}

Timeline *traced_script(const char *source) {
    RunOptions options = traced_options("t.js", source);
    return traced_run(&options);
}
