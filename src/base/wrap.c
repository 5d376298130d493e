#include "base/wrap.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <unilbrk.h>

static TextChar next_in_row(const char *text, size_t len, size_t column) {
    if (*text == '\t')
        return (TextChar){' ', 1, TEXT_TAB_COLS - (int)(column % TEXT_TAB_COLS)};
    return text_next(text, len);
}

static size_t last_space(const char *line, size_t fits) {
    while (fits > 0 && line[fits] != ' ')
        fits--;
    return fits;
}

/* The last place up to `fits` where a row may end, or 0. */
static size_t last_break(const char *line, size_t len, size_t fits) {
    size_t seen = fits + (size_t)text_next(line + fits, len - fits).len_bytes;
    char *breaks = mem_alloc(seen, 1);
    u8_possible_linebreaks((const uint8_t *)line, seen, "UTF-8", breaks);
    size_t last = 0;
    bool after_wide = false;
    for (size_t at = 0; at <= fits;) {
        TextChar next = text_next(line + at, len - at);
        bool is_wide = next.width_cols == 2;
        bool between_characters = at && line[at - 1] != ' ' && (is_wide || after_wide);
        if (line[at] == ' ' || (between_characters && breaks[at] == UC_BREAK_POSSIBLE))
            last = at;
        after_wide = is_wide;
        at += (size_t)next.len_bytes;
    }
    free(breaks);
    return last;
}

size_t wrap_row_bytes(const char *line, size_t len, size_t width_cols) {
    size_t fits = 0;
    bool has_wide = false;
    for (size_t used = 0; fits < len;) {
        TextChar next = next_in_row(line + fits, len - fits, used);
        used += (size_t)next.width_cols;
        has_wide |= next.width_cols == 2;
        if (used > width_cols)
            break;
        fits += (size_t)next.len_bytes;
    }
    if (fits == len)
        return len;
    size_t end = has_wide ? last_break(line, len, fits) : last_space(line, fits);
    if (end)
        return end;
    return fits ? fits : (size_t)text_next(line, len).len_bytes;
}
