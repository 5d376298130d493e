#include "words/page.h"

#include "base/mem.h"
#include "base/text.h"

#include <string.h>
#include <sys/param.h>

enum {
    MAX_DEPTH = 8
};

static const struct {
    const char *word, *before, *after;
    bool has_text;
} ROLES[] = {
    [PAGE_TEXT] = {"", "", "", true},
    [PAGE_BUTTON] = {"button", "[ ", " ]", true},
    [PAGE_FIELD] = {"field", "[", "___]", true},
    [PAGE_CHECKED] = {"checked", "[x]", "", false},
    [PAGE_UNCHECKED] = {"unchecked", "[ ]", "", false},
};

json_t *page_read_rows(const TraceEvent *paint) {
    return paint->text_len ? json_loadb(paint->text, paint->text_len, 0, NULL) : NULL;
}

static const char *text_of(const json_t *row, const char *key) {
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "";
}

PageRow page_row(const json_t *rows, size_t index) {
    const json_t *object = json_array_get(rows, index);
    json_int_t depth = json_integer_value(json_object_get(object, "depth"));
    PageRow row = {.depth = (int)MAX(MIN(depth, MAX_DEPTH), 0),
                   .label = text_of(object, "label"),
                   .text = text_of(object, "text"),
                   .selector = text_of(object, "selector")};
    for (PageRole role = PAGE_TEXT; role < COUNT_OF(ROLES); role++)
        if (strcmp(text_of(object, "is"), ROLES[role].word) == 0)
            row.role = role;
    return row;
}

void page_add_look(Buf *out, PageRow row) {
    buf_puts(out, ROLES[row.role].before);
    if (ROLES[row.role].has_text)
        text_add_safe(out, row.text, strlen(row.text));
    buf_puts(out, ROLES[row.role].after);
}
