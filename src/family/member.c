#include "family/member.h"

#include "base/jsontext.h"
#include "base/mem.h"

#include <string.h>

/* As in a trace. */
#define MAX_TIME_US (INT64_C(1) << 52)

void member_done(Member *member) {
    buf_done(&member->name);
    buf_done(&member->file);
    buf_done(&member->gap);
}

static Buf copy_text(const Buf *text) {
    Buf copy = {0};
    buf_add(&copy, text->data, text->len);
    return copy;
}

Member member_copy(const Member *member) {
    Member copy = *member;
    copy.name = copy_text(&member->name);
    copy.file = copy_text(&member->file);
    copy.gap = copy_text(&member->gap);
    return copy;
}

const char *member_fate_word(Fate fate) {
#define WORD(id, word) word,
    static const char *const words[] = {MEMBER_FATES(WORD)};
    return words[fate];
}

void member_add_id(Buf *out, MemberId id) {
    if (id == MEMBER_TERMINAL)
        buf_puts(out, "terminal");
    else
        buf_printf(out, "p%u", id);
}

static json_t *text_to_json(const Buf *text) {
    return jsontext_string(buf_text(text), strlen(buf_text(text)));
}

json_t *member_to_json(const Member *member) {
    return mem_check(
        json_pack("{so so so sb si si si si sI sI ss si si}", "name", text_to_json(&member->name),
                  "file", text_to_json(&member->file), "gap", text_to_json(&member->gap), "traced",
                  member->traced, "pid", member->pid, "thread", member->thread, "parent",
                  member->parent, "spawn", member->spawn, "started", (json_int_t)member->started_us,
                  "ended", (json_int_t)member->ended_us, "fate", member_fate_word(member->fate),
                  "code", member->code, "signal", member->signal));
}

bool member_is_time(json_int_t us) {
    return us >= 0 && us <= MAX_TIME_US;
}

bool member_from_json(Member *member, MemberId id, json_t *object) {
    const char *name, *file, *gap, *fate;
    int traced = 0;
    json_int_t started_us = 0;
    json_int_t ended_us = 0;
    if (json_unpack(object, "{ss ss ss sb si si si si sI sI ss si si}", "name", &name, "file",
                    &file, "gap", &gap, "traced", &traced, "pid", &member->pid, "thread",
                    &member->thread, "parent", &member->parent, "spawn", &member->spawn, "started",
                    &started_us, "ended", &ended_us, "fate", &fate, "code", &member->code, "signal",
                    &member->signal) < 0)
        return false;
    buf_puts(&member->name, name);
    buf_puts(&member->file, file);
    buf_puts(&member->gap, gap);
    member->traced = traced;
    member->started_us = started_us;
    member->ended_us = ended_us;
    /* A fate from a later release is at least an end. */
    for (member->fate = 0; member->fate < FATE_UNSEEN; member->fate++)
        if (strcmp(fate, member_fate_word(member->fate)) == 0)
            break;
    return member_is_time(started_us) && member_is_time(ended_us) &&
           (member->parent < id || !member->parent);
}
