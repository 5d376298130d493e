#include "report/answer_json.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Digits enough for any time in microseconds, and too few to show binary rounding. */
#define JSON_FLAGS (JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

json_t *answer_json_text(const char *text, size_t len) {
    Buf valid = {0};
    text_add_valid(&valid, text, len);
    json_t *string = mem_check(json_stringn(buf_text(&valid), valid.len));
    buf_done(&valid);
    return string;
}

void answer_json_set_site(json_t *object, const Timeline *timeline, TraceSite site) {
    if (site.file != 0) {
        const char *file = timeline_string(timeline, site.file);
        json_object_set_new(object, "file", answer_json_text(file, strlen(file)));
    }
    if (site.line != 0) {
        json_object_set_new(object, "line", json_integer(site.line));
    }
    if (site.column != 0) {
        json_object_set_new(object, "column", json_integer(site.column));
    }
}

double answer_json_ms(int64_t time_us) {
    return (double)time_us / 1000;
}

void answer_json_add_line(Buf *out, json_t *object) {
    char *line = mem_check(json_dumps(mem_check(object), JSON_FLAGS));
    buf_printf(out, "%s\n", line);
    free(line);
    json_decref(object);
}
