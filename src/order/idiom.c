#include "order/idiom.h"

#include "order/lex.h"

#include <ctype.h>
#include <string.h>

enum {
    /* How far a construct may start before the call that a trace points at, and go on after it. */
    MAX_LOOK_BACK_BYTES = 120,
    MAX_ARGUMENT_BYTES = 2000,
};

static const char literals[] = " null undefined true false ";

/* A value that is plainly no promise. */
static bool take_literal(LexCursor *cursor) {
    if (lex_take(cursor, "'") || lex_take(cursor, "\"")) {
        cursor->at = lex_string_end(cursor->file, cursor->at - 1) + 1;
        return true;
    }
    TimelineText word = lex_take_word(cursor);
    return word.len > 0 && (isdigit((unsigned char)*word.text) || lex_is_listed(word, literals));
}

static bool take_resolved_promise(LexCursor *cursor) {
    return lex_take(cursor, "Promise.resolve(") &&
           (lex_take(cursor, ")") || (take_literal(cursor) && lex_take(cursor, ")")));
}

/* Moves back to the nearest `text` that starts within MAX_LOOK_BACK_BYTES. */
static bool seek_back(LexCursor *cursor, const char *text) {
    for (size_t back = 0; back <= cursor->at && back < MAX_LOOK_BACK_BYTES; back++) {
        if (lex_has_at(cursor->file, cursor->at - back, text)) {
            cursor->at -= back;
            return true;
        }
    }
    return false;
}

bool order_idiom_is_then_on_settled(const Timeline *timeline, TraceSite site) {
    LexCursor cursor = lex_cursor_at(timeline, site);
    size_t then_at = cursor.at;
    return seek_back(&cursor, "Promise.resolve(") && take_resolved_promise(&cursor) &&
           lex_take(&cursor, ".") && cursor.at == then_at && lex_take(&cursor, "then(");
}

bool order_idiom_is_await_of_settled(const Timeline *timeline, TraceSite site) {
    LexCursor cursor = lex_cursor_at(timeline, site);
    /* An engine may point at the last call in the operand, rather than at the await. */
    if (lex_has_at(cursor.file, cursor.at, "resolve(") &&
        !(lex_take_back(&cursor, "Promise.") && lex_take_back(&cursor, "await"))) {
        return false;
    }
    return lex_take(&cursor, "await ") &&
           (take_resolved_promise(&cursor) || take_literal(&cursor)) && lex_take(&cursor, ";");
}

bool order_idiom_is_awaited_call(const Timeline *timeline, TraceSite site) {
    LexCursor cursor = lex_cursor_at(timeline, site);
    if (lex_has_at(cursor.file, cursor.at, "(")) {
        lex_word_before(cursor.file, &cursor.at);
    }
    while (lex_take_back(&cursor, ".")) {
        lex_word_before(cursor.file, &cursor.at);
    }
    return lex_take_back(&cursor, "await");
}

static bool is_among(TimelineText word, const TimelineText names[2]) {
    return lex_is_same(word, names[0]) || lex_is_same(word, names[1]);
}

/* From after an opening parenthesis to after its match. Returns whether what lies between uses
 * `settlers`, and calls nothing else that is not well known. */
static bool take_arguments(LexCursor *cursor, const TimelineText settlers[2]) {
    size_t limit = cursor->at + MAX_ARGUMENT_BYTES;
    bool used = false;
    for (unsigned depth = 1; depth > 0; cursor->at++) {
        used |= is_among(lex_take_word(cursor), settlers);
        if (cursor->at >= cursor->file.len || cursor->at > limit) {
            return false;
        }
        char byte = cursor->file.text[cursor->at];
        TimelineText callee;
        if (byte == '\'' || byte == '"') {
            cursor->at = lex_string_end(cursor->file, cursor->at);
        } else if (byte == '(' && !lex_is_known_call(cursor->file, cursor->at, &callee) &&
                   !is_among(callee, settlers)) {
            return false;
        }
        depth += (byte == '(') - (byte == ')');
    }
    return used;
}

bool order_idiom_is_whole_executor(const Timeline *timeline, TraceSite site, const char *api) {
    LexCursor cursor = lex_cursor_at(timeline, site);
    size_t call_at = cursor.at;
    if (!seek_back(&cursor, "new Promise(") || !lex_take(&cursor, "new Promise(")) {
        return false;
    }
    lex_take(&cursor, "function");
    lex_take(&cursor, "(");
    TimelineText settlers[2] = {lex_take_word(&cursor)};
    if (lex_take(&cursor, ",")) {
        settlers[1] = lex_take_word(&cursor);
    }
    lex_take(&cursor, ")");
    lex_take(&cursor, "=>");
    bool braced = lex_take(&cursor, "{");
    TimelineText callee;
    do {
        callee = lex_take_word(&cursor);
    } while (lex_take(&cursor, "."));
    const char *dot = strrchr(api, '.');
    if (!lex_is_word(callee, dot != NULL ? dot + 1 : api) || cursor.at < call_at ||
        !lex_take(&cursor, "(") || !take_arguments(&cursor, settlers)) {
        return false;
    }
    lex_take(&cursor, braced ? ";" : ",");
    return lex_take(&cursor, braced ? "}" : ")");
}
