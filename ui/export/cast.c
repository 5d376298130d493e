/* asciicast version 2: a header, then one [seconds, code, data] a line. */
#include "ui/export/formats.h"

#include "base/mem.h"
#include "base/text.h"

#include <jansson.h>
#include <string.h>

#define CSI "\033["

enum {
    MS_PER_SECOND = 1000
};

/* Where the terminal's cursor is, and what it writes with. */
typedef struct {
    int x, y;
    Style style;
} Pen;

static void write_event(FILE *out, uint64_t time_ms, const char *code, const char *data) {
    json_t *text = mem_check(json_string(data));
    fprintf(out, "[%.3f,\"%s\",", (double)time_ms / MS_PER_SECOND, code);
    json_dumpf(text, out, JSON_ENCODE_ANY);
    fputs("]\n", out);
    json_decref(text);
}

static void add_style(Buf *out, Style style) {
    buf_printf(out, CSI "0%s%s%s%s", style.flags & STYLE_BOLD ? ";1" : "",
               style.flags & STYLE_ITALIC ? ";3" : "", style.flags & STYLE_UNDERLINE ? ";4" : "",
               style.flags & STYLE_REVERSE ? ";7" : "");
    if (theme_color(style.role)->indexed >= 0)
        buf_printf(out, ";38;5;%d", theme_color(style.role)->indexed);
    buf_putc(out, 'm');
}

static void add_span(Buf *out, Pen *pen, const Span *span) {
    if (pen->x != span->x || pen->y != span->y)
        buf_printf(out, CSI "%d;%dH", span->y + 1, span->x + 1);
    bool restyled = span->kind != SPAN_BLANK && pen->style.role != span->style.role;
    if (restyled || pen->style.flags != span->style.flags) {
        add_style(out, span->style);
        pen->style = span->style;
    }
    buf_puts(out, span->text);
    pen->x = span->x + span->width_cols;
    pen->y = span->y;
}

static void write_marker(FILE *out, uint64_t time_ms, const char *chapter) {
    Buf label = {0};
    text_add_safe(&label, chapter, strlen(chapter));
    write_event(out, time_ms, "m", buf_text(&label));
    buf_done(&label);
}

void cast_write(FILE *out, const Film *film) {
    json_t *header =
        mem_check(json_pack("{sisisisss{ss}}", "version", 2, "width", film->columns, "height",
                            film->rows, "title", film->title, "env", "TERM", "xterm-256color"));
    json_dumpf(header, out, JSON_COMPACT);
    fputc('\n', out);
    json_decref(header);

    Buf data = {0};
    buf_puts(&data, CSI "0m" CSI "?25l" CSI "2J" CSI "H");
    Pen pen = {0};
    size_t next = 0;
    for (uint32_t i = 0; i < film->frame_count; i++) {
        const Frame *frame = &film->frames[i];
        for (; next < film->span_count && film->spans[next].from == i; next++)
            add_span(&data, &pen, &film->spans[next]);
        if (data.len > 0)
            write_event(out, frame->start_ms, "o", data.data);
        buf_truncate(&data, 0);
        /* After the picture, so that a player that pauses on markers shows the chapter's card. */
        if (frame->chapter)
            write_marker(out, frame->start_ms, frame->chapter);
    }
    buf_printf(&data, CSI "0m" CSI "%d;%dH" CSI "?25h", film->rows, film->columns);
    write_event(out, film->duration_ms, "o", data.data);
    buf_done(&data);
}
