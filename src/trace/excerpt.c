#include "trace/excerpt.h"

#include "base/buf.h"

#include <ctype.h>
#include <string.h>

enum {
    /* Enough for `function () { log('some short message') }`. */
    MAX_CHARS = 42,
};

static bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

/* Copies as much as fits, with each run of white space as one space, and returns where it stopped.
 * Most callbacks that people ask about log something, and "console." would be a third of each. */
static const char *add_squeezed(Buf *line, const char *at, const char *end) {
    for (int chars = 0; at < end; at++) {
        bool begins_word = !line->len || strchr(" >{(;", line->data[line->len - 1]);
        if (begins_word && starts_with(at, end, "console.l"))
            at += strlen("console.");
        bool is_space = isspace((unsigned char)*at) || !*at;
        if (is_space && (!line->len || line->data[line->len - 1] == ' '))
            continue;
        bool begins_char = ((unsigned char)*at & 0xC0) != 0x80;
        if (begins_char && chars++ == MAX_CHARS)
            break;
        buf_putc(line, (char)(is_space ? ' ' : *at));
    }
    return at;
}

void trace_make_excerpt(Buf *line, const char *text, size_t len) {
    if (add_squeezed(line, text, text + len) < text + len) {
        /* A whole statement reads better than one and a half. */
        const char *kept = buf_text(line);
        const char *semicolon = strrchr(kept, ';');
        size_t before = semicolon ? (size_t)(semicolon - kept) : 0;
        if (before >= MAX_CHARS / 3 && memchr(kept, '{', before)) {
            buf_truncate(line, before);
            buf_puts(line, "; … }");
        } else {
            buf_truncate(line, line->len - (line->len && kept[line->len - 1] == ' '));
            buf_puts(line, "…");
        }
    } else if (line->len > 3 && strcmp(line->data + line->len - 3, "; }") == 0) {
        buf_truncate(line, line->len - 3);
        buf_puts(line, " }");
    }
}

TraceString trace_intern_excerpt(TraceWriter *writer, const char *text, size_t len) {
    Buf line = {0};
    trace_make_excerpt(&line, text, len);
    TraceString excerpt = trace_intern(writer, buf_text(&line));
    buf_done(&line);
    return excerpt;
}
