#include "ui/export/listing.h"

#include "base/jsontext.h"
#include "base/mem.h"
#include "base/text.h"

#include <string.h>
#include <sys/param.h>

/* Tabs stay, so that what is selected can be pasted. */
static void add_shown_code(Buf *out, const char *text, size_t len) {
    for (size_t at = 0; at < len;) {
        TextChar next = text_next(text + at, len - at);
        text_add_code(out, text[at] == '\t' ? '\t' : next.code);
        at += (size_t)next.len_bytes;
    }
}

/* Appends the line to `shown` too. */
static json_t *read_code_line(Tables *tables, TimelineText line, SyntaxOpen open, Buf *shown) {
    json_t *pieces = mem_check(json_array());
    size_t start = shown->len;
    Role role = ROLE_TEXT;
    for (size_t at = 0; at <= line.len;) {
        SyntaxToken token =
            at < line.len ? syntax_next(line, at, &open) : (SyntaxToken){1, ROLE_COUNT};
        if (token.role != role && shown->len > start) {
            json_array_append_new(pieces, tables_text(tables, shown->data + start, PLAIN(role)));
            start = shown->len;
        }
        role = token.role;
        add_shown_code(shown, line.text + at, MIN(token.len, line.len - at));
        at += token.len;
    }
    buf_putc(shown, '\n');
    return pieces;
}

json_t *listing_new(Tables *tables, const Scene *scene, TraceString file) {
    const Notes *notes = scene->settings->notes;
    json_t *lines = mem_check(json_array());
    Buf code = {0};
    Buf shown = {0};
    uint32_t count = notes_source_line_count(notes, file);
    for (uint32_t number = 1; number <= count; number++) {
        TimelineText line = notes_source_line(notes, file, number);
        SyntaxOpen open = syntax_open_at(scene->syntax, file, number);
        json_array_append_new(lines, read_code_line(tables, line, open, &shown));
        buf_add(&code, line.text, line.len);
        buf_putc(&code, '\n');
    }
    json_t *entry = json_pack("{so}", "lines", lines);
    if (code.len != shown.len || memcmp(buf_text(&code), buf_text(&shown), code.len) != 0)
        json_object_set_new(entry, "code", jsontext_string(code.data, code.len));
    buf_done(&code);
    buf_done(&shown);
    return entry;
}
