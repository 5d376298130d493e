#include "report/answer_json.h"

#include <string.h>

void answer_json_set_site(json_t *object, const Timeline *timeline, TraceSite site) {
    if (site.file != 0) {
        const char *file = timeline_string(timeline, site.file);
        json_object_set_new(object, "file", jsontext_string(file, strlen(file)));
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
