#include "targets.h"

#include "base/jsontext.h"
#include "report/diff.h"
#include "report/json.h"
#include "report/json_merge.h"
#include "report/listing.h"
#include "report/outline.h"
#include "report/survey.h"
#include "report/why.h"
#include "run/replay.h"
#include "support/ring_pair.h"
#include "trace/recording.h"
#include "ui/view/view.h"

#include <stdlib.h>

enum {
    JSON_LINES = 64,
    RING_BYTES = 128,
    PIECE_BYTES = 50, /* no divisor of the above, so that records straddle the edge */
    SAMPLES = 4,
};

static void check_harmless(Buf *text) {
    const uint8_t *bytes = (const uint8_t *)buf_text(text);
    for (size_t i = 0; i < text->len; i++) {
        bool c1 = bytes[i] == 0xC2 && bytes[i + 1] < 0xA0;
        if ((bytes[i] < ' ' && bytes[i] != '\n') || c1) {
            fprintf(stderr, "control character %#x at %zu of: %s\n", bytes[i], i, text->data);
            abort();
        }
    }
    buf_done(text);
}

static void add_reports(Buf *text, const Timeline *timeline) {
    Listing listing = {.timeline = timeline};
    while (listing_advance(&listing, text))
        continue;
    JsonListing lines = {.timeline = timeline, .only = timeline_part_count(timeline)};
    for (int i = 0; i < JSON_LINES && json_advance(&lines, text); i++)
        continue;

    Diff diff = diff_compare((DiffSide){.timeline = timeline, .title = "a"},
                             (DiffSide){.timeline = timeline, .title = "b"});
    diff_add_text(text, &diff);
    diff_done(&diff);

    uint32_t run_count = timeline_run_count(timeline);
    for (uint32_t run = 1; run < run_count; run += 1 + run_count / SAMPLES) {
        WhySubject earlier = {timeline_run(timeline, run - 1)->started_at, 0};
        WhySubject later = {timeline_run(timeline, run)->started_at, 0};
        jsontext_add_line(text, why_explain_json(timeline, later));
        jsontext_add_line(text, why_compare_json(timeline, earlier, later, NULL, &(WhyVerdict){0}));
    }
}

static void add_screens(Buf *text, const Timeline *timeline, TracePart part) {
    Notes *notes = notes_new(timeline);
    Steps *steps = steps_new_within(timeline, 0, part);
    steps_update(steps, TIMELINE_NEVER);
    View *view = view_new(steps);
    Canvas canvas = {0};
    uint32_t last = steps_last(steps);
    for (uint32_t back = 0; back <= last; back += 1 + last / SAMPLES) {
        canvas_reset(&canvas, back % 2 ? 80 : 130, back % 2 ? 24 : 40);
        view_draw(view, &canvas, last - back, &(ViewSettings){.notes = notes});
        canvas_add_text(text, &canvas);
    }
    notes_add_problems(notes, text);
    canvas_done(&canvas);
    view_free(view);
    steps_free(steps);
    notes_free(notes);
}

static void add_family_reports(Buf *text, Family *family) {
    Outline *outline = outline_new(family);
    outline_add_text(text, outline, NULL);
    outline_add_json(text, outline, NULL);
    Survey survey = survey_make(outline, NULL, false);
    buf_add(text, survey.findings.data, survey.findings.len);
    survey_add_coverage(text, &survey, outline, NULL);
    survey_done(&survey);
    outline_free(outline);
    JsonMerge *merge = json_merge_new(family);
    for (int i = 0; i < JSON_LINES && json_merge_advance(merge, text); i++)
        continue;
    json_merge_free(merge);
}

static uint32_t use_and_free(Family *family, bool thoroughly) {
    const Timeline *timeline = family_main(family);
    uint32_t count = timeline_count(timeline);
    Cursor *cursor = cursor_new(timeline);
    cursor_seek(cursor, count);
    cursor_free(cursor);
    if (thoroughly && timeline_begin(timeline)) {
        Buf text = {0};
        add_family_reports(&text, family);
        add_reports(&text, timeline);
        add_screens(&text, timeline, 0);
        if (timeline_part_count(timeline))
            add_screens(&text, timeline, 1);
        check_harmless(&text);
    }
    family_free(family);
    return count;
}

static Family *read_recording(const void *bytes, size_t len) {
    RunOptions options = {.path = "fuzz.loop", .source = bytes, .source_len = len};
    Family *family = family_new();
    Replay replay;
    Buf error = {0};
    if (replay_open(&replay, &options, family, &error) == 0)
        while (!family_finish(family))
            replay_read(&replay, 1);
    replay_done(&replay);
    buf_done(&error);
    return family;
}

uint32_t targets_recording(const uint8_t *bytes, size_t len) {
    return use_and_free(read_recording(bytes, len), false);
}

static Family *read_through_ring(const uint8_t *bytes, size_t len) {
    Family *family = family_new();
    RingPair ring = ring_pair(RING_BYTES);
    Intake intake = {.timeline = family_main(family), .fault_prefix = ""};
    for (size_t at = 0; at < len && !timeline_finish(intake.timeline); at += PIECE_BYTES) {
        ring_write(ring.writer, bytes + at, len - at < PIECE_BYTES ? len - at : PIECE_BYTES);
        const void *piece = NULL;
        for (ptrdiff_t got = 0; (got = ring_reader_peek(ring.reader, &piece)) > 0;) {
            trace_reader_feed(&intake.reader, piece, (size_t)got);
            ring_reader_consume(ring.reader, (size_t)got);
            intake_drain(&intake);
        }
    }
    intake_finish(&intake, (TraceEvent){0}, "%s", "");
    intake_done(&intake);
    ring_writer_free(ring.writer);
    ring_reader_free(ring.reader);
    return family;
}

uint32_t targets_ring(const uint8_t *bytes, size_t len) {
    return use_and_free(read_through_ring(bytes, len), false);
}

/* The records are wrapped as a recording, so that no checksum stands in the fuzzer's way. */
uint32_t targets_reports(const uint8_t *bytes, size_t len) {
    char *recording = NULL;
    size_t recording_len = 0;
    FILE *stream = open_memstream(&recording, &recording_len);
    recording_write_header(stream);
    recording_write(stream, bytes, len);
    recording_write_end(stream);
    fclose(stream);
    Family *family = read_recording(recording, recording_len);
    free(recording);
    return use_and_free(family, true);
}
