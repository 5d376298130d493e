#include "lang/stored.h"

#include "base/mem.h"
#include "lang/lang.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SLOTS = 4,
    /* A recording may hold any text, and ours have at most a message in a message in a message. */
    MAX_DEPTH = 3,
};

/* What catalogues/refresh gives to each message that is marked with S_ or SP_. */
static const char CONTEXT[] = "stored\004";

typedef struct {
    const char *start;
    size_t len;
} Span;

typedef struct {
    const char *one, *many;
    Span names[MAX_SLOTS], values[MAX_SLOTS];
    size_t count;
    size_t fixed_len; /* how much of the text is the message's own */
} Match;

/* A slot takes as little as it can, but the last takes all that is left. */
static bool matches(Match *match, const char *message, const char *text) {
    match->count = 0;
    match->fixed_len = strcspn(message, "{");
    if (strncmp(message, text, match->fixed_len) != 0)
        return false;
    message += match->fixed_len;
    text += match->fixed_len;
    while (*message && match->count < MAX_SLOTS) {
        Span name = {message + 1, strcspn(message + 1, "}")};
        message = name.start + name.len + 1;
        size_t len = strcspn(message, "{");
        size_t left = strlen(text);
        if (left < len)
            return false;
        const char *end = message[len] ? memmem(text, left, message, len) : text + left - len;
        bool is_count = strncmp(name.start, "count}", name.len + 1) == 0;
        if (!end || memcmp(end, message, len) != 0 ||
            (is_count && text + strspn(text, "0123456789") != end))
            return false;
        match->names[match->count] = name;
        match->values[match->count++] = (Span){text, (size_t)(end - text)};
        match->fixed_len += len;
        message += len;
        text = end + len;
    }
    return !*message && !*text;
}

/* Of the messages that fit, the one that leaves least to its slots. */
static Match find_best(const char *text) {
    Match best = {0};
    Match next = {0};
    for (size_t nth = 0; (next.one = lang_message_at(nth, &next.many)); nth++) {
        if (strncmp(next.one, CONTEXT, strlen(CONTEXT)) != 0)
            continue;
        bool fits = matches(&next, next.one + strlen(CONTEXT), text) ||
                    (next.many && matches(&next, next.many, text));
        if (fits && next.fixed_len > best.fixed_len)
            best = next;
    }
    return best;
}

static bool add(Buf *out, const char *text, int depth) {
    Match match = depth < MAX_DEPTH ? find_best(text) : (Match){0};
    if (!match.one) {
        buf_puts(out, text);
        return false;
    }
    char *names[MAX_SLOTS];
    Buf values[MAX_SLOTS] = {0};
    Slot slots[MAX_SLOTS + 1] = {0};
    uint64_t count = 0;
    for (size_t i = 0; i < match.count; i++) {
        names[i] = mem_dup(match.names[i].start, match.names[i].len);
        char *english = mem_dup(match.values[i].start, match.values[i].len);
        add(&values[i], english, depth + 1);
        if (strcmp(names[i], "count") == 0)
            count = strtoull(english, NULL, 10);
        free(english);
        slots[i] = (Slot){names[i], buf_text(&values[i])};
    }
    lang_fill(out, match.many ? lang_plural(match.one, match.many, count) : lang_text(match.one),
              slots);
    for (size_t i = 0; i < match.count; i++) {
        free(names[i]);
        buf_done(&values[i]);
    }
    return true;
}

bool stored_add(Buf *out, const char *text) {
    return add(out, text, 0);
}
