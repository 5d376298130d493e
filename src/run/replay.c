#include "run/replay.h"

#include "base/mem.h"
#include "trace/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void open_stream(Replay *replay, const RunOptions *options) {
    struct stat status;
    if (options->source) {
        replay->copy = mem_dup(options->source, options->source_len);
        replay->stream = fmemopen(replay->copy, options->source_len, "r");
        replay->size_bytes = (long)options->source_len;
    } else {
        replay->size_bytes = stat(options->path, &status) == 0 ? status.st_size : 0;
        replay->stream = fopen(options->path, "re");
    }
}

int replay_open(Replay *replay, const RunOptions *options, Timeline *timeline, Buf *error) {
    Buf prefix = {0};
    buf_printf(&prefix, "%s is damaged: ", options->path);
    *replay = (Replay){.name = mem_strdup(options->path), .fault_prefix = buf_take(&prefix)};
    /* No limits: a recording was within them when it was made, and always opens whole. */
    replay->intake = (Intake){.timeline = timeline, .fault_prefix = replay->fault_prefix};
    open_stream(replay, options);
    if (!replay->stream) {
        buf_printf(error, "cannot read %s: %s", replay->name, strerror(errno));
        return -1;
    }
    Buf reason = {0};
    int status = recording_read_header(replay->stream, &reason);
    if (status < 0)
        buf_printf(error, "%s %s", replay->name, reason.data);
    buf_done(&reason);
    return status;
}

void replay_read(Replay *replay, int block_count) {
    const TraceEvent fault = {.reason = REASON_FAULT};
    Intake *intake = &replay->intake;
    Buf reason = {0};
    for (int i = 0; i < block_count && !timeline_finish(intake->timeline); i++) {
        RecordingStatus status = recording_read(replay->stream, &intake->reader, &reason);
        intake_drain(intake);
        if (status == RECORDING_DAMAGED)
            intake_finish(intake, fault, "%s %s", replay->name, reason.data);
        else if (status != RECORDING_MORE && !timeline_begin(intake->timeline))
            intake_finish(intake, fault, "%s is cut off before its first event", replay->name);
        else if (status != RECORDING_MORE)
            intake_finish(intake, (TraceEvent){.reason = REASON_CUT}, "%s", "");
    }
    buf_done(&reason);
}

double replay_progress(const Replay *replay) {
    if (timeline_finish(replay->intake.timeline))
        return 1;
    long at = ftell(replay->stream);
    return at > 0 && at <= replay->size_bytes ? (double)at / (double)replay->size_bytes : 0;
}

void replay_done(Replay *replay) {
    if (replay->stream)
        fclose(replay->stream);
    intake_done(&replay->intake);
    free(replay->name);
    free(replay->fault_prefix);
    free(replay->copy);
}
