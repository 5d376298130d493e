#include "ui/export/formats.h"

#include "base/mem.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

/* In pixels. The common monospace fonts are 0.6 em wide. */
enum {
    FONT_SIZE = 15,
    CELL_WIDTH = 9,
    CELL_HEIGHT = 17,
    BASELINE = 13,
    MARGIN = 12,
    NOT_XML_FIRST = 0xfffe, /* the two characters that are valid UTF-8 but not valid XML */
    NOT_XML_LAST = 0xffff,
};

/* The borders and the ring are drawn as lines, since fonts differ in how high they make these
 * characters, or lack them. Each path starts at the top left of a cell of 9 by 17. */
static const struct {
    const char *glyph, *path;
} LINES[] = {
    {"│", "m4.5 0v17"},
    {"╭", "m4.5 17v-4q0-4.5 4.5-4.5"},
    {"╮", "m4.5 17v-4q0-4.5-4.5-4.5"},
    {"╰", "m4.5 0v4q0 4.5 4.5 4.5"},
    {"╯", "m4.5 0v4q0 4.5-4.5 4.5"},
    {"├", "m4.5 0v17m0-8.5h4.5"},
    {"┤", "m4.5 0v17m0-8.5h-4.5"},
};

void svg_write_text(FILE *out, const char *text) {
    Buf safe = {0};
    for (size_t len = strlen(text); len > 0;) {
        TextChar next = text_next(text, len);
        if (*text == '\n' || *text == '\t')
            buf_putc(&safe, *text);
        else if (strchr("<>&\"", *text))
            buf_printf(&safe, "&#%d;", *text);
        else if (next.code >= NOT_XML_FIRST && next.code <= NOT_XML_LAST)
            buf_puts(&safe, "\uFFFD");
        else
            text_add_code(&safe, next.code);
        text += next.len_bytes;
        len -= (size_t)next.len_bytes;
    }
    fputs(buf_text(&safe), out);
    buf_done(&safe);
}

/* Role n has the class that is the nth letter; the paper has P, and each style a capital too. */
static char role_class(int role) {
    return (char)('a' + role);
}

static void write_colors(FILE *out) {
    fprintf(out, ".P{fill:#%06x}", (unsigned)THEME_DARK_PAPER);
    for (int role = 0; role < ROLE_COUNT; role++) {
        unsigned ink = theme_color(role)->on_dark;
        fprintf(out, ".%c{fill:#%06x;stroke:#%06x}", role_class(role), ink, ink);
    }
}

static void write_head(FILE *out, const Film *film) {
    int width = film->columns * CELL_WIDTH + 2 * MARGIN;
    int height = film->rows * CELL_HEIGHT + 2 * MARGIN;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"%d %d %d %d\" xml:space=\"preserve\" role=\"img\">\n<title>",
            width, height, -MARGIN, -MARGIN, width, height);
    svg_write_text(out, film->title);
    fprintf(out,
            "</title>\n<style>text{font-size:%dpx;font-family:'DejaVu Sans Mono',Menlo,Consolas,"
            "monospace;font-variant-ligatures:none;white-space:pre;stroke-width:0}"
            "path.L{fill:none}.R{stroke-width:0;shape-rendering:crispEdges}.B{font-weight:bold}"
            ".I{font-style:italic}.U{text-decoration:underline}",
            FONT_SIZE);
    write_colors(out);
    fprintf(out,
            "</style>\n<rect class=\"P\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"8\"/>\n",
            -MARGIN, -MARGIN, width, height);
}

/* Returns whether the span is made of lines. */
static bool write_lines(FILE *out, const Span *span) {
    Buf path = {0};
    if (strncmp(span->text, "─", strlen("─")) == 0)
        buf_printf(&path, "m0 8.5h%d", span->width_cols * CELL_WIDTH);
    for (size_t i = 0; i < COUNT_OF(LINES); i++)
        if (strcmp(span->text, LINES[i].glyph) == 0)
            buf_puts(&path, LINES[i].path);
    bool drawn = path.len > 0;
    if (drawn)
        fprintf(out, "<path class=\"%c L\" d=\"M%d %d%s\"/>", role_class(span->style.role),
                span->x * CELL_WIDTH, span->y * CELL_HEIGHT, path.data);
    buf_done(&path);
    return drawn;
}

/* Every span is placed and sized by its columns, so that they line up in any font. */
static void write_span(FILE *out, const Span *span) {
    int x = span->x * CELL_WIDTH;
    int y = span->y * CELL_HEIGHT;
    int width = span->width_cols * CELL_WIDTH;
    uint8_t flags = span->style.flags;
    char ink = role_class(span->style.role);
    if (flags & STYLE_REVERSE) {
        fprintf(out, "<path class=\"%c R\" d=\"M%d %dh%dv%dH%dz\"/>", ink, x, y, width, CELL_HEIGHT,
                x);
        ink = 'P';
    } else if (write_lines(out, span)) {
        return;
    }
    fprintf(out, "<text class=\"%c%s%s%s\" x=\"%d\" y=\"%d\"", ink, flags & STYLE_BOLD ? " B" : "",
            flags & STYLE_ITALIC ? " I" : "", flags & STYLE_UNDERLINE ? " U" : "", x, y + BASELINE);
    if (span->width_cols > 1)
        fprintf(out, " textLength=\"%d\"%s", width,
                span->kind == SPAN_GLYPH ? " lengthAdjust=\"spacingAndGlyphs\"" : "");
    fputc('>', out);
    svg_write_text(out, span->text);
    fputs("</text>", out);
}

/* A viewer that does not animate is left with the first frame. */
static void open_animated_group(FILE *out, const Film *film, const Span *span) {
    bool comes = span->from > 0;
    bool goes = span->to < film->frame_count;
    fputs(comes ? "<g visibility=\"hidden\">" : "<g>", out);
    if (!comes && !goes)
        return;
    fprintf(out, "<animate attributeName=\"visibility\" values=\"%svisible%s\" keyTimes=\"0",
            comes ? "hidden;" : "", goes ? ";hidden" : "");
    if (comes)
        fprintf(out, ";%.6f",
                (double)film->frames[span->from].start_ms / (double)film->duration_ms);
    if (goes)
        fprintf(out, ";%.6f", (double)film->frames[span->to].start_ms / (double)film->duration_ms);
    fprintf(out, "\" dur=\"%" PRIu64 "ms\" calcMode=\"discrete\" repeatCount=\"indefinite\"/>",
            film->duration_ms);
}

void svg_write(FILE *out, const Film *film) {
    write_head(out, film);
    const Span *group = NULL; /* the first of the spans that come and go together */
    for (size_t i = 0; i < film->span_count; i++) {
        const Span *span = &film->spans[i];
        if (span->kind == SPAN_BLANK)
            continue;
        if (!group || group->from != span->from || group->to != span->to) {
            fputs(group ? "</g>\n" : "", out);
            group = span;
            open_animated_group(out, film, span);
        }
        write_span(out, span);
    }
    fputs(group ? "</g>\n</svg>\n" : "</svg>\n", out);
}
