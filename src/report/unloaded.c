/* To a script these are errors like any other, so the trace has most of them as a throw. They are
 * known by the report in the error event, which every host and release words as Node does. */
#include "report/unloaded.h"

#include "base/mem.h"

#include <string.h>

static const char *const LOADER_CODES[] = {
    "MODULE_NOT_FOUND",
    "ERR_MODULE_NOT_FOUND",
    "ERR_PACKAGE_IMPORT_NOT_DEFINED",
    "ERR_PACKAGE_PATH_NOT_EXPORTED",
    "ERR_REQUIRE_ASYNC_MODULE",
    "ERR_REQUIRE_ESM",
    "ERR_UNKNOWN_BUILTIN_MODULE",
    "ERR_UNKNOWN_FILE_EXTENSION",
    "ERR_UNSUPPORTED_DIR_IMPORT",
};

static bool has(TimelineText text, const char *part) {
    return text.len > 0 && memmem(text.text, text.len, part, strlen(part));
}

static TimelineText first_line(TimelineText text) {
    const char *newline = text.len ? memchr(text.text, '\n', text.len) : NULL;
    return newline ? (TimelineText){text.text, (size_t)(newline - text.text)} : text;
}

static bool has_loader_code(TimelineText report) {
    Buf property = {0};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(LOADER_CODES) && !found; i++) {
        buf_truncate(&property, 0);
        buf_printf(&property, "\n  code: '%s'", LOADER_CODES[i]);
        found = has(report, property.data);
    }
    buf_done(&property);
    return found;
}

/* JSON.parse() and eval() throw a SyntaxError too, but with no file's place ahead of the message,
 * and from no frame of Node's loader. */
static bool is_unparsed_file(const TraceEvent *error) {
    static const char frame[] = "\n    at ";
    TimelineText report = {error->text, error->text_len};
    const char *top = memmem(report.text, report.len, frame, strlen(frame));
    if (!top)
        return has(first_line(report), ": SyntaxError: ");
    TimelineText stack = {top + 1, report.len - (size_t)(top + 1 - report.text)};
    return has((TimelineText){report.text, (size_t)(top - report.text)}, "SyntaxError") &&
           has(first_line(stack), "(node:internal/modules/");
}

bool unloaded_find(const Timeline *timeline, TraceEvent *error) {
    for (uint32_t nth = 0; nth < timeline_console_count(timeline); nth++) {
        *error = timeline_event(timeline, timeline_console_event(timeline, nth));
        if (error->type != TRACE_ERROR || error->text_len == 0)
            continue;
        if (error->reason == REASON_SYNTAX || error->reason == REASON_UNSUPPORTED ||
            has_loader_code((TimelineText){error->text, error->text_len}) ||
            is_unparsed_file(error))
            return true;
    }
    return false;
}
