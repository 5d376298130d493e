/* The pieces of a sentence about a trace, as strings to pass to printf. All are safe to print, and
 * last until phrase_done(). */
#pragma once

#include "lang/lang.h"
#include "timeline/timeline.h"

/* `Phrases words = {.timeline = timeline}` is ready for use. */
typedef struct {
    const Timeline *timeline;
    char **made;
    size_t count;
    size_t capacity;
} Phrases;

void phrase_done(Phrases *words);

/* Takes the contents of `text`, leaving it empty. */
const char *phrase_keep(Phrases *words, Buf *text);
const char *phrase_printf(Phrases *words, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* lang_add(), as a string. */
#define phrase_say(words, text, ...) phrase_fill(words, text, SLOTS(__VA_ARGS__))
const char *phrase_fill(Phrases *words, const char *text, const Slot *slots);
/* The user's own text, on one line and cut short if it is long. */
const char *phrase_text(Phrases *words, const char *text, size_t len);
const char *phrase_string(Phrases *words, TraceString string);

/* A function's name; "" if it has none, or is a file's top level. */
const char *phrase_function(Phrases *words, TraceString name);

/* A task's label, as a noun: "foo", "wait(300)", "the main script". */
const char *phrase_task(Phrases *words, TraceTask task);
/* The same for run number `run` of a task, or 0 for none; one of several is "tick#2". */
const char *phrase_run(Phrases *words, TraceTask task, uint32_t run);
/* What sort of thing a task is: "a 10 ms timer", "a promise callback". */
const char *phrase_kind(Phrases *words, TraceTask task);
/* "app.js:12", or "" for an unknown place. */
const char *phrase_site(Phrases *words, TraceSite site);
/* " at app.js:12"; " on line 12" for a program of one file; or "" for an unknown place. */
const char *phrase_at(Phrases *words, TraceSite site);
/* "app.js:12"; "line 12" for a program of one file; or "" for an unknown place. */
const char *phrase_place(Phrases *words, TraceSite site);
const char *phrase_duration(Phrases *words, int64_t duration_us);

/* "save (5 ms)". */
const char *phrase_aside(Phrases *words, const char *name, const char *remark);
/* "save on line 3"; or for an unknown place, the name alone. */
const char *phrase_placed(Phrases *words, const char *name, TraceSite site);
/* What sort of thing a task is, and where, unless `name` says where already. */
const char *phrase_kind_beside(Phrases *words, TraceTask task, TraceSite site, const char *name);
/* label_add_finish(), for the slot {ended}. */
const char *phrase_ended(Phrases *words, const TraceEvent *finish);
/* Appends a message whose only slot is that. */
void phrase_add_ended(Buf *out, const char *text, const TraceEvent *finish);

/* The line of an error event that has its message, rather than its place or its stack. It is the
 * user's text, as it was written. */
TimelineText phrase_error_message(const TraceEvent *error);
