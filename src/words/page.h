/* What a page shows: the rows of a paint event. Its text may be anything, so each reader has a
 * harmless answer for what is not there. */
#pragma once

#include "base/buf.h"
#include "trace/event.h"

#include <jansson.h>

typedef enum {
    PAGE_TEXT,
    PAGE_BUTTON,
    PAGE_FIELD,
    PAGE_CHECKED,
    PAGE_UNCHECKED,
} PageRole;

/* Its strings belong to the rows, and are not yet safe to print. */
typedef struct {
    int depth;
    PageRole role;
    const char *label;    /* "button#save" */
    const char *text;     /* of a field, its value */
    const char *selector; /* finds it, as --click does; empty if the row is no element */
} PageRow;

/* The caller lets go of them with json_decref(), and counts them with json_array_size(). */
json_t *page_read_rows(const TraceEvent *paint);
PageRow page_row(const json_t *rows, size_t index);
/* Appends a row as a person would see it, safe to print: "[ Save ]", "[x]", "Loading…". */
void page_add_look(Buf *out, PageRow row);
