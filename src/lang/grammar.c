#include "lang/grammar.h"

#include "base/scan.h"
#include "base/text.h"
#include "lang/lang.h"

#include <ctype.h>
#include <string.h>
#include <unistr.h>

static const char *next_rule(const char *rule) {
    rule += strcspn(rule, "|");
    return rule + (*rule == '|');
}

static bool is_wide(const char *text, size_t len) {
    return len && text_next(text, len).width_cols == 2;
}

/* Whether the character that ends at byte `end` is wide. */
static bool follows_wide(const Buf *out, size_t end) {
    const uint8_t *bytes = (const uint8_t *)out->data;
    ucs4_t code = 0;
    const uint8_t *last = end ? u8_prev(&code, bytes + end, bytes) : NULL;
    return last && is_wide((const char *)last, (size_t)(bytes + end - last));
}

/* Each rule is about the word from byte `word` on, and whatever begins at byte `seam`. */
static void contract(Buf *out, size_t word, size_t seam) {
    /* Translators: words that merge where the second begins a slot, as "de el =del |a el =al ". */
    for (const char *rule = C_("contractions", "none"); strchr(rule, '='); rule = next_rule(rule)) {
        size_t len = strcspn(rule, "=");
        if (word + len <= seam || strncmp(buf_text(out) + word, rule, len) != 0)
            continue;
        Buf rest = {0};
        buf_add(&rest, out->data + word + len, out->len - word - len);
        buf_truncate(out, word);
        buf_add(out, rule + len + 1, strcspn(rule + len + 1, "|"));
        buf_add(out, rest.data, rest.len);
        buf_done(&rest);
        return;
    }
}

void grammar_join(Buf *out, size_t start, const char *text, size_t len) {
    size_t seam = out->len;
    if (lang_current() == ENGLISH || seam == start) {
        buf_add(out, text, len);
        return;
    }
    size_t spaces_before = out->data[seam - 1] == ' ';
    size_t spaces_after = len && *text == ' ';
    if (spaces_before + spaces_after == 1 && follows_wide(out, seam - spaces_before) &&
        is_wide(text + spaces_after, len - spaces_after) && !*lang_space()) {
        buf_truncate(out, seam - spaces_before);
        buf_add(out, text + spaces_after, len - spaces_after);
        return;
    }
    buf_add(out, text, len);
    if (spaces_before) {
        const char *space = scan_last(out->data + start, ' ', seam - 1 - start);
        contract(out, space ? (size_t)(space + 1 - out->data) : start, seam);
    }
}

void grammar_capitalise(Buf *sentence) {
    /* Translators: all the articles, each with the space that follows it, as "le |la |l'|un ". */
    for (const char *rule = C_("articles", "the "); *rule; rule = next_rule(rule))
        if (strncmp(buf_text(sentence), rule, strcspn(rule, "|")) == 0)
            sentence->data[0] = (char)toupper((unsigned char)sentence->data[0]);
}
