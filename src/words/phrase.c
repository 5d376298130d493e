#include "words/phrase.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"
#include "words/label.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Two quotations and a few words then fit on a line. */
    MAX_TEXT_COLS = 48,
    MAX_CARET_LINE = 4,
};

void phrase_done(Phrases *words) {
    for (size_t i = 0; i < words->count; i++) {
        free(words->made[i]);
    }
    free((void *)words->made);
    *words = (Phrases){.timeline = words->timeline};
}

const char *phrase_keep(Phrases *words, Buf *text) {
    words->made = (char **)mem_reserve((void *)words->made, &words->capacity, words->count + 1,
                                       sizeof *words->made);
    words->made[words->count] = buf_take(text);
    return words->made[words->count++];
}

const char *phrase_printf(Phrases *words, const char *format, ...) {
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    return phrase_keep(words, &text);
}

const char *phrase_fill(Phrases *words, const char *text, const Slot *slots) {
    Buf filled = {0};
    lang_fill(&filled, text, slots);
    return phrase_keep(words, &filled);
}

const char *phrase_text(Phrases *words, const char *text, size_t len) {
    Buf safe = {0};
    text_add_clipped(&safe, text, len, MAX_TEXT_COLS);
    return phrase_keep(words, &safe);
}

const char *phrase_string(Phrases *words, TraceString string) {
    const char *text = timeline_string(words->timeline, string);
    return phrase_text(words, text, strlen(text));
}

const char *phrase_function(Phrases *words, TraceString name) {
    return phrase_string(words, label_is_function(words->timeline, name) ? name : 0);
}

const char *phrase_task(Phrases *words, TraceTask task) {
    const TimelineTask *info = timeline_task(words->timeline, task);
    if (info->is_past) {
        return _("the dropped past");
    }
    if (info->kind == KIND_SCRIPT) {
        return _("the main script");
    }
    if (info->kind == KIND_THENABLE && info->name == 0) {
        return _("the job that adopts a returned promise");
    }
    Buf label = {0};
    label_add_task(&label, words->timeline, task, TIMELINE_NEVER);
    /* Code needs setting off from the sentence. */
    bool is_code = !info->name && timeline_known_by(info) == KNOWN_BY_EXCERPT;
    const char *text = phrase_keep(words, &label);
    return is_code ? phrase_printf(words, "`%s`", text) : text;
}

const char *phrase_run(Phrases *words, TraceTask task, uint32_t run) {
    const TimelineTask *info = timeline_task(words->timeline, task);
    bool one_of_several = run > 1 || (run == 1 && info->first_run != info->last_run);
    const char *label = phrase_task(words, task);
    return one_of_several ? phrase_printf(words, "%s#%u", label, run) : label;
}

const char *phrase_kind(Phrases *words, TraceTask task) {
    static const char *const kinds[KIND_COUNT] = {
        [KIND_SCRIPT] = N_("the program itself"),
        [KIND_HOOK] = N_("a listener"),
        [KIND_IMMEDIATE] = N_("an immediate"),
        [KIND_TICK] = N_("a nextTick callback"),
        [KIND_MICROTASK] = N_("a microtask"),
        [KIND_PROMISE] = N_("a promise callback"),
        [KIND_AWAIT] = N_("the code after an await"),
        [KIND_THENABLE] = N_("a hidden promise job"),
        [KIND_MODULE] = N_("a module being loaded"),
        [KIND_FS] = N_("a file callback"),
        [KIND_NET] = N_("a socket callback"),
        [KIND_DNS] = N_("a DNS callback"),
        [KIND_CHILD] = N_("a callback for a child process or a worker"),
        [KIND_WORK] = N_("a thread-pool callback"),
        [KIND_CLOSE] = N_("a close callback"),
        [KIND_FRAME] = N_("an animation frame callback"),
        [KIND_MESSAGE] = N_("a message"),
        [KIND_EVENT] = N_("an event"),
        [KIND_MUTATION] = N_("a mutation observer"),
        [KIND_REPLY] = N_("a simulated response"),
    };
    const TimelineTask *info = timeline_task(words->timeline, task);
    if (info->kind == KIND_TIMEOUT || info->kind == KIND_INTERVAL) {
        int64_t delay_us = timeline_event(words->timeline, info->created_at).delay_us;
        return phrase_say(words,
                          info->kind == KIND_TIMEOUT ? _("a timer of {delay}")
                                                     : _("an interval of {delay}"),
                          {"delay", DURATION(delay_us)});
    }
    return kinds[info->kind] != NULL ? _(kinds[info->kind]) : _("a callback");
}

const char *phrase_site(Phrases *words, TraceSite site) {
    Buf label = {0};
    label_add_site(&label, words->timeline, site);
    return phrase_keep(words, &label);
}

const char *phrase_at(Phrases *words, TraceSite site) {
    if (site.line != 0 && timeline_source_count(words->timeline) == 1 &&
        timeline_source_file(words->timeline, 0) == site.file) {
        /* Translators: this and the next may follow any noun, or a verb. */
        return phrase_say(words, _(" on line {line}"), {"line", NUMBER(site.line)});
    }
    return site.file != 0 ? phrase_say(words, _(" at {place}"), {"place", phrase_site(words, site)})
                          : "";
}

const char *phrase_place(Phrases *words, TraceSite site) {
    if (site.line != 0 && timeline_source_count(words->timeline) == 1 &&
        timeline_source_file(words->timeline, 0) == site.file) {
        return phrase_say(words, _("line {line}"), {"line", NUMBER(site.line)});
    }
    return phrase_site(words, site);
}

const char *phrase_duration(Phrases *words, int64_t duration_us) {
    Buf text = {0};
    text_add_duration(&text, duration_us);
    return phrase_keep(words, &text);
}

const char *phrase_aside(Phrases *words, const char *name, const char *remark) {
    return phrase_say(words, _("{name} ({remark})"), {"name", name}, {"remark", remark});
}

const char *phrase_placed(Phrases *words, const char *name, TraceSite site) {
    return phrase_printf(words, "%s%s", name, phrase_at(words, site));
}

const char *phrase_kind_beside(Phrases *words, TraceTask task, TraceSite site, const char *name) {
    const char *kind = phrase_kind(words, task);
    /* A translated label may have its place in brackets, where a sentence has a preposition. */
    const char *place =
        lang_current() == ENGLISH ? phrase_at(words, site) : phrase_place(words, site);
    return strstr(name, place) ? kind : phrase_placed(words, kind, site);
}

const char *phrase_ended(Phrases *words, const TraceEvent *finish) {
    Buf text = {0};
    label_add_finish(&text, finish);
    return phrase_keep(words, &text);
}

void phrase_add_ended(Buf *out, const char *text, const TraceEvent *finish) {
    Phrases words = {0};
    lang_add(out, text, {"ended", phrase_ended(&words, finish)});
    phrase_done(&words);
}

/* Node's report opens with the place, the line of source and a caret under it, where it knows
 * them. */
TimelineText phrase_error_message(const TraceEvent *error) {
    TimelineText message = {"", 0};
    for (size_t at = 0, number = 1; at < error->text_len; number++) {
        const char *line = error->text + at;
        const char *newline = memchr(line, '\n', error->text_len - at);
        size_t len = newline != NULL ? (size_t)(newline - line) : error->text_len - at;
        if (number <= MAX_CARET_LINE && len > 0 && line[len - 1] == '^') {
            message.len = 0;
        } else if (message.len == 0) {
            message = (TimelineText){line, len};
        }
        at += len + 1;
    }
    return message;
}
