#include "notes/names.h"

#include "lang/lang.h"
#include "notes/typed.h"
#include "trace/excerpt.h"
#include "words/label.h"

#include <ctype.h>
#include <string.h>

/* Leaves `name` empty for the next. */
static bool try_name(Buf *name, NameTest *fits, const char *text) {
    bool is_fit = name->len > 0 && fits(text, name->data);
    buf_truncate(name, 0);
    return is_fit;
}

static bool labels_fit(Buf *name, const Timeline *timeline, TraceTask task, uint32_t horizon,
                       NameTest *fits, const char *text) {
    const Language *before = lang_current();
    bool is_fit = false;
    for (const Language *language = LANGUAGES; language->code && !is_fit; language++) {
        lang_use(language);
        label_add_task(name, timeline, task, horizon);
        is_fit = try_name(name, fits, text);
    }
    lang_use(before);
    return is_fit;
}

bool names_fit_task(const Timeline *timeline, TraceTask task, uint32_t position, NameTest *fits,
                    const char *text) {
    Buf name = {0};
    label_add_task_handle(&name, timeline, task);
    bool is_fit = try_name(&name, fits, text) ||
                  labels_fit(&name, timeline, task, position, fits, text) ||
                  labels_fit(&name, timeline, task, TIMELINE_NEVER, fits, text);
    buf_done(&name);
    return is_fit;
}

bool names_fit_call(const Timeline *timeline, uint32_t called_at, NameTest *fits,
                    const char *text) {
    TraceString function = timeline_event(timeline, called_at).name;
    Buf name = {0};
    buf_puts(&name, timeline_string(timeline, function));
    bool is_fit = try_name(&name, fits, text);
    const Language *before = lang_current();
    for (const Language *language = LANGUAGES; language->code && !is_fit; language++) {
        lang_use(language);
        label_add_call(&name, timeline, function, called_at);
        is_fit = try_name(&name, fits, text);
    }
    lang_use(before);
    buf_done(&name);
    return is_fit;
}

static bool drop_ending(Buf *text, const char *ending) {
    size_t len = strlen(ending);
    bool has_it = text->len > len && strcmp(text->data + text->len - len, ending) == 0;
    if (has_it)
        buf_truncate(text, text->len - len);
    return has_it;
}

bool names_is(const char *text, const char *name) {
    if (typed_equals(text, name))
        return true;
    Buf bare = {0};
    typed_add_plain(&bare, text, strlen(text));
    size_t start = *buf_text(&bare) == '`' && drop_ending(&bare, "`");
    drop_ending(&bare, "()");
    Buf excerpt = {0};
    trace_make_excerpt(&excerpt, buf_text(&bare) + start, bare.len - start);
    bool is_name =
        typed_equals(buf_text(&bare) + start, name) || typed_equals(buf_text(&excerpt), name);
    buf_done(&excerpt);
    buf_done(&bare);
    return is_name;
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

bool names_mentions(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !is_word_byte(at[-1])) && !is_word_byte(at[strlen(name)]))
            return true;
    return names_is(text, name);
}
