#include "run/replay.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "lang/stored.h"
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

int replay_open(Replay *replay, const RunOptions *options, Family *family, Buf *error) {
    Buf prefix = {0};
    buf_printf(&prefix, "%s is damaged: ", options->path);
    *replay = (Replay){.name = mem_strdup(options->path),
                       .fault_prefix = buf_take(&prefix),
                       .family = family,
                       .member = family_main_id(family)};
    /* No limits: a recording was within them when it was made, and always opens whole. */
    replay->intake =
        (Intake){.timeline = family_main(family), .fault_prefix = replay->fault_prefix};
    open_stream(replay, options);
    if (!replay->stream) {
        lang_add(error, _("cannot read {file}: {reason}"), {"file", replay->name},
                 {"reason", strerror(errno)});
        return -1;
    }
    Buf reason = {0};
    int status = recording_read_header(replay->stream, &reason);
    if (status < 0)
        buf_printf(error, "%s %s", replay->name, reason.data);
    buf_done(&reason);
    return status;
}

/* Passes over the members that have no timeline to come. Returns whether one is left. */
static bool awaits_member(Replay *replay) {
    Family *family = replay->family;
    while (replay->next < family_count(family) &&
           (!family_member(family, replay->next)->traced || replay->next == family_main_id(family)))
        replay->next++;
    return replay->next < family_count(family);
}

/* Ends early, in the timeline that is being read or between two. */
static void give_up(Replay *replay, TraceEvent finish, const char *text) {
    finish.text = text;
    finish.text_len = strlen(text);
    intake_finish(&replay->intake, finish, "%s", text);
    family_end(replay->family, &finish);
    for (; awaits_member(replay); replay->next++) {
        Member *member = family_member(replay->family, replay->next);
        member->traced = false;
        buf_truncate(&member->gap, 0);
        buf_puts(&member->gap, S_("the recording could not be read as far as its trace"));
    }
}

static void refuse(Replay *replay, const char *problem) {
    Buf text = {0};
    buf_printf(&text, "%s %s", replay->name, problem);
    give_up(replay, (TraceEvent){.reason = REASON_FAULT}, text.data);
    buf_done(&text);
}

static void take_table(Replay *replay, const TraceEvent *record) {
    if (family_read(replay->family, record->text, record->text_len) < 0)
        refuse(replay, "is damaged: its list of processes is malformed");
    replay->member = family_main_id(replay->family);
}

/* After a timeline comes the next, and after the last the finish of the whole run. */
static void take_member(Replay *replay, const TraceEvent *record) {
    bool awaited = awaits_member(replay);
    if (!awaited && record->type == TRACE_FINISH) {
        family_end(replay->family, record);
        return;
    }
    if (!awaited || record->type != TRACE_MEMBER || record->code != replay->next) {
        refuse(replay, "is damaged: a process's trace is out of turn");
        return;
    }
    family_close(replay->family, replay->member);
    replay->member = replay->next++;
    replay->intake.timeline = family_begin(replay->family, replay->member);
}

static void take_event(Replay *replay, const TraceEvent *event) {
    intake_take(&replay->intake, event);
    const TraceEvent *finish = timeline_finish(replay->intake.timeline);
    if (finish && event->type != TRACE_FINISH) {
        char *text = mem_dup(finish->text, finish->text_len);
        give_up(replay, *finish, text);
        free(text);
    } else if (finish && !family_is_known(replay->family)) {
        family_end(replay->family, finish);
    } else if (finish) {
        replay->intake.reader.time_us = 0;
    }
}

static void take_records(Replay *replay) {
    Intake *intake = &replay->intake;
    while (!family_finish(replay->family)) {
        TraceEvent event;
        int got = trace_reader_next(&intake->reader, &event);
        if (got == 0)
            return;
        if (got < 0)
            refuse(replay, "is damaged: an event is malformed");
        else if (timeline_finish(intake->timeline))
            take_member(replay, &event);
        else if (event.type == TRACE_FAMILY && !timeline_count(family_main(replay->family)))
            take_table(replay, &event);
        else
            take_event(replay, &event);
    }
}

void replay_read(Replay *replay, int block_count) {
    Buf reason = {0};
    for (int i = 0; i < block_count && !family_finish(replay->family); i++) {
        RecordingStatus status = recording_read(replay->stream, &replay->intake.reader, &reason);
        take_records(replay);
        if (status == RECORDING_MORE || family_finish(replay->family))
            continue;
        if (status == RECORDING_DAMAGED)
            refuse(replay, reason.data);
        else if (!timeline_begin(family_main(replay->family)))
            refuse(replay, "is cut off before its first event");
        else
            give_up(replay, (TraceEvent){.reason = REASON_CUT}, "");
    }
    buf_done(&reason);
}

void replay_stop(Replay *replay) {
    if (!family_finish(replay->family))
        give_up(replay, (TraceEvent){.reason = REASON_CUT}, "");
}

double replay_progress(const Replay *replay) {
    if (family_finish(replay->family))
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
