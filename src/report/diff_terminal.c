#include "report/diff_terminal.h"

#include "base/mem.h"
#include "base/text.h"
#include "report/diff_steps.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTED = 8,
    MAX_LINE_COLS = 200,
};

typedef struct {
    uint64_t key;
    TimelineText text;
    int side;
    bool is_timed;
} Line;

typedef struct {
    Line *items;
    size_t count, capacity;
    Buf streams[2][STREAM_COUNT];
} Lines;

static void read_lines(Lines *lines, Family *family, int side, bool runs_tests) {
    const Timeline *terminal = family_open(family, MEMBER_TERMINAL);
    for (uint32_t nth = 0; terminal && nth < timeline_console_count(terminal); nth++) {
        TraceEvent event = timeline_event(terminal, timeline_console_event(terminal, nth));
        buf_add(&lines->streams[side][event.stream], event.text, event.text_len);
    }
    family_close(family, MEMBER_TERMINAL);
    DiffSide whole = {.timeline = family_main(family), .runs_tests = runs_tests};
    Buf text = {0};
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        const Buf *all = &lines->streams[side][stream];
        for (size_t at = 0; at < all->len; at += text.len + 1) {
            const char *start = all->data + at;
            const char *end = memchr(start, '\n', all->len - at);
            buf_truncate(&text, 0);
            buf_add(&text, start, end ? (size_t)(end - start) : all->len - at);
            Line line = {.text = {start, text.len}, .side = side};
            line.key = diff_line_key(&whole, &text, &line.is_timed);
            if (!line.key)
                continue;
            lines->items =
                mem_reserve(lines->items, &lines->capacity, lines->count + 1, sizeof line);
            lines->items[lines->count++] = line;
        }
    }
    buf_done(&text);
}

static int compare_lines(const void *left, const void *right) {
    const Line *a = left;
    const Line *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->side - b->side;
}

size_t diff_terminal(Answer *answer, const DiffRoll rolls[2], const char *const titles[2]) {
    Lines lines = {0};
    for (int side = 0; side < 2; side++)
        read_lines(&lines, outline_family(rolls[side].outline), side,
                   rolls[0].has_tests || rolls[1].has_tests);
    if (lines.count)
        qsort(lines.items, lines.count, sizeof(Line), compare_lines);
    size_t count = 0;
    for (size_t at = 0, end = 0; at < lines.count; at = end) {
        size_t times[2] = {0};
        for (; end < lines.count && lines.items[end].key == lines.items[at].key; end++)
            times[lines.items[end].side]++;
        const Line *line = &lines.items[times[0] > times[1] ? at : end - 1];
        /* A runner tells of some things only when they are slow. */
        if (times[0] == times[1] || line->is_timed || ++count > MAX_LISTED)
            continue;
        Buf text = {0};
        text_add_clipped(&text, line->text.text, line->text.len, MAX_LINE_COLS);
        answer_say(answer, ANSWER_ITEM, TIMELINE_NEVER,
                   times[!line->side] ? _("more often in {run}: {text}")
                                      : _("only in {run}: {text}"),
                   {"run", titles[line->side]}, {"text", buf_text(&text)});
        buf_done(&text);
    }
    answer_add_rest(answer, count, MAX_LISTED);
    for (int side = 0; side < 2; side++)
        for (int stream = 0; stream < STREAM_COUNT; stream++)
            buf_done(&lines.streams[side][stream]);
    free(lines.items);
    return count;
}
