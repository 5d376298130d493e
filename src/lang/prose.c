#include "lang/prose.h"

void prose_fill(Buf *out, const char *text, const Slot *slots) {
    if (out->len && out->data[out->len - 1] != '\n')
        buf_puts(out, lang_space());
    lang_fill(out, text, slots);
}

void prose_fill_line(Buf *out, const char *text, const Slot *slots) {
    lang_fill(out, text, slots);
    buf_putc(out, '\n');
}

static void extend(Buf *list, const char *text, Slot slot) {
    Buf longer = {0};
    lang_add(&longer, text, {"list", buf_text(list)}, slot);
    buf_done(list);
    *list = longer;
}

void prose_join(Buf *list, const char *joiner, const char *item) {
    extend(list, list->len ? joiner : "{item}", (Slot){"item", item});
}

void prose_join_name(Buf *list, const char *name) {
    prose_join(list, _("{list}, {item}"), name);
}

void prose_join_clause(Buf *list, const char *clause) {
    prose_join(list, C_("clauses", "{list}; {item}"), clause);
}

void prose_count_rest(Buf *list, size_t count, size_t named) {
    if (count > named)
        extend(list, P_("{list} and {count} more", "{list} and {count} more", count - named),
               (Slot){"count", NUMBER(count - named)});
}
