#include "base/jsontext.h"

#include "base/mem.h"
#include "base/text.h"

/* Fifteen digits print a count of microseconds exactly. */
static const size_t LINE_FLAGS = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15);

json_t *jsontext_string(const char *text, size_t len) {
    Buf valid = {0};
    text_add_valid(&valid, text, len);
    json_t *string = mem_check(json_stringn_nocheck(buf_text(&valid), valid.len));
    buf_done(&valid);
    return string;
}

static int add_bytes(const char *bytes, size_t len, void *out) {
    buf_add(out, bytes, len);
    return 0;
}

void jsontext_add_line(Buf *out, json_t *value) {
    json_dump_callback(value, add_bytes, out, LINE_FLAGS);
    buf_putc(out, '\n');
    json_decref(value);
}
