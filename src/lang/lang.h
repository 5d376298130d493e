/* The language that loopscope speaks, and its messages in that language.
 *
 * A message is a whole sentence or label, in English, marked with one of the macros below so that
 * xgettext finds it. What varies in it is a named slot:
 *
 *     lang_add(out, P_("{task} waits behind {count} callback.",
 *                      "{task} waits behind {count} callbacks.", ahead),
 *              {"task", label}, {"count", NUMBER(ahead)});
 *
 * A comment that starts with "Translators:" just above a message goes into the catalogues. */
#pragma once

#include "base/buf.h"

#include <stdint.h>

/* A row of the table that CMakeLists.txt makes. */
typedef struct {
    const char *code;               /* "es"; NULL ends the table */
    const char *catalogue;          /* a .mo file; NULL for English */
    unsigned (*plural)(uint64_t n); /* which form a count takes */
} Language;

extern const Language LANGUAGES[];
#define ENGLISH (&LANGUAGES[0])

/* The language of a code or of a locale's name, such as "fr_CA.UTF-8"; NULL if we lack it. */
const Language *lang_find(const char *name);
/* English, until lang_use() is called. */
const Language *lang_current(void);
/* Returns the language that was in use, to go back to: what a script reads, or a file keeps, is put
 * into words between lang_use(ENGLISH) and that. */
const Language *lang_use(const Language *language);

/* Each gives the translation, which lasts for ever; or else the English that it was given. */
#define _(message) lang_text(message)
/* With a context, for a short word that could be taken in two ways. */
#define C_(context, message) lang_text_in(context, message)
/* The form for `count`. */
#define P_(one, many, count) lang_plural(one, many, (uint64_t)(count))
/* These only mark a message, for a table. Pass the result to _() where it is shown. */
#define N_(message) message
#define NC_(context, message) (context "\004" message)
#define NP_(one, many) one, many /* for P_() */

/* `message` need not be a literal. */
const char *lang_text(const char *message);
const char *lang_text_in(const char *context, const char *message);
const char *lang_plural(const char *one, const char *many, uint64_t count);

typedef struct {
    const char *name; /* without its braces; NULL ends a list */
    const char *value;
} Slot;

/* Appends `text` with each {name} replaced by the value of that slot. Values are copied as they
 * are, but for what grammar.h does at their ends, and so are braces around anything else. */
#define lang_add(out, text, ...) lang_fill(out, text, SLOTS(__VA_ARGS__))
void lang_fill(Buf *out, const char *text, const Slot *slots);
#define SLOTS(...) ((const Slot[]){__VA_ARGS__ __VA_OPT__(, ){0}})

/* Values for slots, which last until the end of the enclosing block. */
#define NUMBER(number) lang_number(&(SlotRoom){{0}}, (int64_t)(number))
#define DURATION(duration_us) lang_duration(&(SlotRoom){{0}}, duration_us)

typedef struct {
    char text[24];
} SlotRoom;

const char *lang_number(SlotRoom *room, int64_t number);
const char *lang_duration(SlotRoom *room, int64_t duration_us);

/* The English of the nth message that the current language has, as lang_text() takes it; NULL past
 * the last. `many` gets the second form of a plural, or NULL. */
const char *lang_message_at(size_t nth, const char **many);

/* Appends "a", "a and b" or "a, b and c". */
void lang_add_list(Buf *out, const char *const *items, size_t count);
/* Makes a sentence of a message that has neither a capital nor a full stop, as an error has not. */
void lang_add_as_sentence(Buf *out, const char *clause);
/* What stands between two sentences: a space, or in Japanese nothing. */
const char *lang_space(void);
