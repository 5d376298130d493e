#include "trace/holds.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_DIGITS = 8,
    MAX_TURN_DIGITS = 5,
};

static const char LEAD[] = "hold-";
static const char NONE[] = "default";

static bool starts_with(const char *text, const char *word) {
    return strncmp(text, word, strlen(word)) == 0;
}

bool holds_are_meant(const char *text) {
    return starts_with(text, LEAD) || starts_with(text, "default@");
}

static bool read_hold(const char *text, size_t len, Hold *hold) {
    if (!starts_with(text, LEAD))
        return false;
    const char *name = text + strlen(LEAD);
    if (strspn(name, "0123456789abcdef") != NAME_DIGITS || name[NAME_DIGITS] != ':' ||
        !isdigit((unsigned char)name[NAME_DIGITS + 1]))
        return false;
    char *end = NULL;
    unsigned long long ms = strtoull(name + NAME_DIGITS + 1, &end, 10);
    *hold = (Hold){(uint32_t)strtoul(name, NULL, 16), (uint32_t)ms};
    return end == text + len && ms >= 1 && ms <= HOLDS_MAX_MS;
}

/* The departures of schedule.h that Node has too. The probe reads them from the text. */
static bool is_turn(const char *text, size_t len) {
    const char *number = text + strcspn(text, ":") + 1;
    return (starts_with(text, "random1:") || starts_with(text, "clock1:") ||
            starts_with(text, "tardy1:") || starts_with(text, "linger1:")) &&
           *number != '0' && number < text + len &&
           len - (size_t)(number - text) <= MAX_TURN_DIGITS &&
           number + strspn(number, "0123456789") == text + len;
}

static const char *take_hold(Holds *holds, const char *text, size_t len) {
    Hold hold;
    if (is_turn(text, len))
        return NULL;
    if (!read_hold(text, len, &hold))
        return "is no hold of 1 to 60000 ms";
    if (holds_find(holds, hold.name))
        return "holds an operation for the second time";
    if (holds->count == HOLDS_MAX)
        return "is one hold too many";
    holds->items[holds->count++] = hold;
    return NULL;
}

int holds_parse(Holds *holds, const char *text, Buf *error) {
    const char *end = text + strcspn(text, "@");
    *holds = (Holds){.file = *end && end[1] ? end + 1 : NULL};
    if (starts_with(text, NONE) && text + strlen(NONE) == end)
        return 0;
    for (const char *part = text; part <= end;) {
        size_t len = strcspn(part, ",@");
        const char *problem = take_hold(holds, part, len);
        if (problem) {
            buf_printf(error,
                       "'%.*s' %s; a schedule for --node is 'default' or one that explore "
                       "printed, such as 'hold-3fa2c1d0:150'",
                       (int)len, part, problem);
            return -1;
        }
        part += len + 1;
    }
    return 0;
}

void holds_add_text(Buf *out, const Holds *holds) {
    for (size_t i = 0; i < holds->count; i++)
        buf_printf(out, "%s%s%08" PRIx32 ":%" PRIu32, i ? "," : "", LEAD, holds->items[i].name,
                   holds->items[i].ms);
    if (!holds->count)
        buf_puts(out, NONE);
    if (holds->file)
        buf_printf(out, "@%s", holds->file);
}

const Hold *holds_find(const Holds *holds, uint32_t name) {
    for (size_t i = 0; i < holds->count; i++) {
        if (holds->items[i].name == name)
            return &holds->items[i];
    }
    return NULL;
}

const char *hold_sort_word(HoldSort sort) {
#define X(id, word) word,
    static const char *const words[] = {"", HOLD_SORTS(X)};
#undef X
    return sort < HOLD_SORT_COUNT ? words[sort] : "";
}
