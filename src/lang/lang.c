#include "lang/lang.h"

#include "base/text.h"
#include "lang/grammar.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unicase.h>

/* How a .mo file begins. Each table has a length and an offset for each message, and is sorted by
 * the English. The forms of a plural follow one another, with a NUL after each. */
typedef struct {
    uint32_t magic, revision, count, originals_at, translations_at;
} MoHeader;

typedef struct {
    uint32_t len, at;
} MoString;

static const Language *current = ENGLISH;

const Language *lang_find(const char *name) {
    size_t len = strcspn(name, "_-.@:");
    for (const Language *language = LANGUAGES; language->code; language++)
        if (strlen(language->code) == len && strncmp(language->code, name, len) == 0)
            return language;
    return NULL;
}

const Language *lang_current(void) {
    return current;
}

const Language *lang_use(const Language *language) {
    const Language *before = current;
    current = language;
    return before;
}

static MoString entry_at(const char *catalogue, uint32_t table_at, size_t nth) {
    MoString string;
    memcpy(&string, catalogue + table_at + nth * sizeof string, sizeof string);
    return string;
}

static const char *string_at(const char *catalogue, uint32_t table_at, size_t nth) {
    return catalogue + entry_at(catalogue, table_at, nth).at;
}

static const char *look_up(const char *key) {
    const char *catalogue = current->catalogue;
    /* The empty message is where a catalogue keeps its own header. */
    if (!catalogue || !*key)
        return NULL;
    MoHeader header;
    memcpy(&header, catalogue, sizeof header);
    for (size_t low = 0, high = header.count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = strcmp(key, string_at(catalogue, header.originals_at, middle));
        if (order == 0)
            return string_at(catalogue, header.translations_at, middle);
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

const char *lang_text(const char *message) {
    const char *found = look_up(message);
    if (found)
        return found;
    const char *context_end = strchr(message, '\004');
    return context_end ? context_end + 1 : message;
}

const char *lang_text_in(const char *context, const char *message) {
    if (!current->catalogue)
        return message;
    Buf key = {0};
    buf_printf(&key, "%s\004%s", context, message);
    const char *found = look_up(key.data);
    buf_done(&key);
    return found ? found : message;
}

const char *lang_plural(const char *one, const char *many, uint64_t count) {
    const char *form = look_up(one);
    if (!form)
        return count == 1 ? one : many;
    for (unsigned skipped = current->plural(count); skipped > 0; skipped--)
        form += strlen(form) + 1;
    return form;
}

/* The slot that is named at `brace`, or NULL. */
static const Slot *find_slot(const Slot *slots, const char *brace) {
    for (; slots->name; slots++) {
        size_t len = strlen(slots->name);
        if (strncmp(brace + 1, slots->name, len) == 0 && brace[len + 1] == '}')
            return slots;
    }
    return NULL;
}

void lang_fill(Buf *out, const char *text, const Slot *slots) {
    size_t start = out->len;
    for (const char *brace; (brace = strchr(text, '{'));) {
        const Slot *slot = find_slot(slots, brace);
        const char *value = slot ? slot->value : "{";
        grammar_join(out, start, text, (size_t)(brace - text));
        grammar_join(out, start, value, strlen(value));
        text = brace + (slot ? strlen(slot->name) + 2 : 1);
    }
    grammar_join(out, start, text, strlen(text));
}

const char *lang_number(SlotRoom *room, int64_t number) {
    snprintf(room->text, sizeof room->text, "%" PRId64, number);
    return room->text;
}

const char *lang_duration(SlotRoom *room, int64_t duration_us) {
    Buf text = {0};
    text_add_duration(&text, duration_us);
    snprintf(room->text, sizeof room->text, "%s", text.data);
    buf_done(&text);
    return room->text;
}

const char *lang_message_at(size_t nth, const char **many) {
    MoHeader header = {0};
    if (current->catalogue)
        memcpy(&header, current->catalogue, sizeof header);
    if (nth >= header.count)
        return NULL;
    MoString original = entry_at(current->catalogue, header.originals_at, nth);
    const char *one = current->catalogue + original.at;
    *many = strlen(one) < original.len ? one + strlen(one) + 1 : NULL;
    return one;
}

void lang_add_list(Buf *out, const char *const *items, size_t count) {
    Buf list = {0};
    buf_puts(&list, count ? items[0] : "");
    for (size_t i = 1; i < count; i++) {
        Buf longer = {0};
        lang_add(&longer, i + 1 < count ? _("{list}, {item}") : _("{list} and {item}"),
                 {"list", list.data}, {"item", items[i]});
        buf_done(&list);
        list = longer;
    }
    buf_puts(out, list.data);
    buf_done(&list);
}

void lang_add_as_sentence(Buf *out, const char *clause) {
    Buf capital = {0};
    if (*clause) {
        TextChar first = text_next(clause, strlen(clause));
        text_add_code(&capital, uc_totitle(first.code));
        buf_puts(&capital, clause + first.len_bytes);
    }
    lang_add(out, _("{sentence}."), {"sentence", buf_text(&capital)});
    buf_done(&capital);
}

const char *lang_space(void) {
    /* Translators: "no" if sentences follow one another with no space, and otherwise "yes". */
    return strcmp(C_("space between sentences", "yes"), "no") == 0 ? "" : " ";
}
