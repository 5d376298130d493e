#include "run/echo.h"

void echo_add(Echo *echo, const TraceEvent *output) {
    Intake *intake = &echo->intake;
    if (!intake->timeline) {
        intake->timeline = family_begin(echo->family, MEMBER_TERMINAL);
        intake->fault_prefix = "";
        intake_take(intake, &(TraceEvent){.type = TRACE_BEGIN,
                                          .version = TRACE_VERSION,
                                          .host = HOST_NODE,
                                          .clock = TRACE_CLOCK_REAL,
                                          .detail = DETAIL_TASKS});
    }
    intake_take(intake, output);
}

void echo_finish(Echo *echo, TraceEvent finish) {
    if (!echo->intake.timeline)
        return;
    intake_finish(&echo->intake, finish, "%.*s", (int)finish.text_len, finish.text);
    family_close(echo->family, MEMBER_TERMINAL);
}
