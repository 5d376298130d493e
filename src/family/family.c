#include "family/family.h"

#include "base/mem.h"
#include "storage/save.h"
#include "storage/spool.h"
#include "trace/codec.h"
#include "trace/recording.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Records that take some ten milliseconds to make a timeline of. */
    QUICK_BYTES = 1 << 20
};

typedef struct {
    Member member;
    Timeline *timeline; /* NULL while it is put away */
    uint32_t open_count;
    const uint8_t *records; /* where it was put; NULL if it never was */
    size_t len_bytes;
} Slot;

struct Family {
    Slot **slots;
    size_t count, capacity;
    uint32_t unlisted_count;
    uint32_t room_to_keep_out;
    Timeline *main;
    MemberId main_id;
    bool known;
    int64_t dropped_us;
    Spool shelf;
    TraceEvent finish; /* of TRACE_NONE until the end */
    Buf finish_text;
};

Family *family_new(void) {
    Family *family = mem_alloc(1, sizeof *family);
    family->main = timeline_new();
    spool_init(&family->shelf);
    family_add(family);
    family_set_main(family, family_add(family));
    return family;
}

void family_free(Family *family) {
    if (!family)
        return;
    for (size_t i = 0; i < family->count; i++) {
        member_done(&family->slots[i]->member);
        timeline_free(family->slots[i]->timeline);
        free(family->slots[i]);
    }
    free((void *)family->slots);
    timeline_free(family->main);
    spool_done(&family->shelf);
    buf_done(&family->finish_text);
    free(family);
}

Timeline *family_main(const Family *family) {
    return family->main;
}

MemberId family_main_id(const Family *family) {
    return family->main_id;
}

const TraceEvent *family_finish(const Family *family) {
    return family->finish.type ? &family->finish : NULL;
}

bool family_is_known(const Family *family) {
    return family->known;
}

int64_t family_dropped_us(const Family *family) {
    const TimelineDropped *dropped = timeline_dropped(family->main);
    return family->dropped_us || !dropped ? family->dropped_us : dropped->until_us;
}

uint32_t family_count(const Family *family) {
    return (uint32_t)family->count;
}

uint32_t family_unlisted_count(const Family *family) {
    return family->unlisted_count;
}

static Slot *slot_of(const Family *family, MemberId id) {
    assert(id < family->count);
    return family->slots[id];
}

Member *family_member(const Family *family, MemberId id) {
    return &slot_of(family, id)->member;
}

/* The records were a timeline once, so only a full disk can keep them from being one again. */
static Timeline *rebuild(const uint8_t *records, size_t len_bytes) {
    Timeline *timeline = timeline_new();
    Buf error = {0};
    int64_t time_us = 0;
    for (size_t at = 0; at < len_bytes && !timeline_finish(timeline);) {
        TraceEvent event;
        at += (size_t)trace_decode(records + at, len_bytes - at, &event, &time_us);
        if (timeline_append(timeline, &event, &error) == TIMELINE_OK)
            continue;
        event = (TraceEvent){
            .type = TRACE_FINISH, .limit = LIMIT_DISK, .text = error.data, .text_len = error.len};
        timeline_append(timeline, &event, &error);
    }
    buf_done(&error);
    return timeline;
}

Timeline *family_open(Family *family, MemberId id) {
    Slot *slot = slot_of(family, id);
    if (id == family->main_id)
        return family->main;
    if (!slot->timeline && slot->records)
        slot->timeline = rebuild(slot->records, slot->len_bytes);
    slot->open_count += slot->timeline != NULL;
    return slot->timeline;
}

static void count_bytes(void *total, const void *bytes, size_t len) {
    (void)bytes;
    *(size_t *)total += len;
}

static void shelve_bytes(void *shelf, const void *bytes, size_t len) {
    if (len)
        memcpy(spool_grow(shelf, len), bytes, len);
}

/* Notes are all that can change in a finished timeline. */
static bool is_on_shelf(const Slot *slot) {
    return slot->records && timeline_notes(slot->timeline).len == 0;
}

/* With no room on the disk, it stays out. */
static void put_away(Family *family, Slot *slot) {
    if (!is_on_shelf(slot)) {
        size_t len_bytes = 0;
        timeline_write(slot->timeline, count_bytes, &len_bytes);
        if (!spool_reserve(&family->shelf, len_bytes))
            return;
        slot->records = (const uint8_t *)family->shelf.data + family->shelf.len_bytes;
        slot->len_bytes = len_bytes;
        timeline_write(slot->timeline, shelve_bytes, &family->shelf);
    }
    timeline_free(slot->timeline);
    slot->timeline = NULL;
}

void family_close(Family *family, MemberId id) {
    Slot *slot = slot_of(family, id);
    if (!slot->timeline || --slot->open_count > 0 || !timeline_finish(slot->timeline))
        return;
    if (family->room_to_keep_out && timeline_records(slot->timeline).len > QUICK_BYTES) {
        family->room_to_keep_out--;
        slot->open_count++;
    } else {
        put_away(family, slot);
    }
}

void family_keep_out(Family *family, uint32_t count) {
    family->room_to_keep_out = count;
}

/* The old one is not freed, as the child may have pointers into it. */
static void detach(Timeline **timeline) {
    if (!*timeline || timeline_finish(*timeline))
        return;
    TimelineText records = timeline_records(*timeline);
    *timeline = rebuild((const uint8_t *)records.text, records.len);
}

void family_detach(Family *family) {
    spool_init(&family->shelf);
    detach(&family->main);
    for (size_t i = 0; i < family->count; i++)
        detach(&family->slots[i]->timeline);
}

void family_set_known(Family *family) {
    family->known = true;
}

MemberId family_add(Family *family) {
    if (family->count > FAMILY_MAX_MEMBERS) {
        family->unlisted_count++;
        return 0;
    }
    family->slots = (Slot **)mem_reserve((void *)family->slots, &family->capacity,
                                         family->count + 1, sizeof(Slot *));
    family->slots[family->count] = mem_alloc(1, sizeof(Slot));
    return (MemberId)family->count++;
}

void family_set_main(Family *family, MemberId id) {
    family_member(family, family->main_id)->traced = false;
    family_member(family, id)->traced = true;
    family->main_id = id;
}

Timeline *family_begin(Family *family, MemberId id) {
    Slot *slot = slot_of(family, id);
    assert(id != family->main_id && !slot->timeline && !slot->records);
    slot->member.traced = true;
    slot->timeline = timeline_new();
    return family_open(family, id);
}

void family_end(Family *family, const TraceEvent *finish) {
    buf_add(&family->finish_text, finish->text, finish->text_len);
    family->finish = *finish;
    family->finish.type = TRACE_FINISH;
    family->finish.text = family->finish_text.data;
}

Family *family_new_after(const Family *old, int64_t dropped_us) {
    Family *family = family_new();
    family->known = old->known;
    family->unlisted_count = old->unlisted_count;
    family->dropped_us = dropped_us;
    if (old->finish.type)
        family_end(family, &old->finish);
    return family;
}

bool family_has_put_away(const Family *family, MemberId id) {
    return slot_of(family, id)->records != NULL;
}

bool family_inherit(Family *family, MemberId id, const Family *old, MemberId old_id) {
    const Slot *from = slot_of(old, old_id);
    void *room = spool_grow(&family->shelf, from->len_bytes);
    if (room) {
        slot_of(family, id)->records = memcpy(room, from->records, from->len_bytes);
        slot_of(family, id)->len_bytes = from->len_bytes;
    }
    return room;
}

void family_adopt(Family *family, MemberId id, Timeline *timeline) {
    Timeline **place = id == family->main_id ? &family->main : &slot_of(family, id)->timeline;
    timeline_free(*place);
    *place = timeline;
    family_open(family, id);
}

void family_swap(Family *one, Family *other) {
    Family was = *one;
    *one = *other;
    *other = was;
}

int family_read(Family *family, const char *text, size_t len) {
    json_t *table = json_loadb(text, len, 0, NULL);
    json_t *members = NULL;
    MemberId main_id = 0;
    json_int_t dropped_us = 0;
    bool sound =
        !family->known &&
        json_unpack(table, "{si si s?I so}", "main", &main_id, "unlisted", &family->unlisted_count,
                    "dropped", &dropped_us, "members", &members) == 0 &&
        member_is_time(dropped_us) && main_id >= MEMBER_ROOT && main_id < json_array_size(members);
    for (MemberId id = 0; sound && id < json_array_size(members); id++)
        sound = (id < family->count || family_add(family)) &&
                member_from_json(family_member(family, id), id, json_array_get(members, id));
    json_decref(table);
    if (!sound || !family_member(family, main_id)->traced)
        return -1;
    family->main_id = main_id;
    family->dropped_us = dropped_us;
    family->known = true;
    return 0;
}

static void write_bytes(void *stream, const void *bytes, size_t len) {
    recording_write(stream, bytes, len);
}

static void write_table(const Family *family, FILE *stream) {
    json_t *members = mem_check(json_array());
    for (size_t i = 0; i < family->count; i++)
        json_array_append_new(members, member_to_json(&family->slots[i]->member));
    json_t *table = mem_check(json_pack("{si si so}", "main", family->main_id, "unlisted",
                                        family->unlisted_count, "members", members));
    if (family->dropped_us)
        json_object_set_new(table, "dropped", json_integer(family->dropped_us));
    char *text = mem_check(json_dumps(table, JSON_COMPACT));
    TraceEvent record = {.type = TRACE_FAMILY, .text = text, .text_len = strlen(text)};
    trace_write_one(write_bytes, stream, &record);
    free(text);
    json_decref(table);
}

/* The table comes first, so that a recording which is cut off can tell what it lacks; then the main
 * timeline, which is all that many readers wait for. */
int family_save(Family *family, const char *path, Buf *error) {
    Save save;
    if (recording_check_overwrite(path, error) < 0 || save_begin(&save, path, error) < 0)
        return -1;
    recording_write_header(save.stream);
    if (family->known)
        write_table(family, save.stream);
    timeline_write(family->main, write_bytes, save.stream);
    for (MemberId id = 0; id < family->count; id++) {
        const Slot *slot = family->slots[id];
        if (!slot->timeline && !slot->records)
            continue;
        trace_write_one(write_bytes, save.stream, &(TraceEvent){.type = TRACE_MEMBER, .code = id});
        if (slot->timeline)
            timeline_write(slot->timeline, write_bytes, save.stream);
        else
            recording_write(save.stream, slot->records, slot->len_bytes);
    }
    TraceEvent unfinished = {.type = TRACE_FINISH, .reason = REASON_CUT};
    if (family->known)
        trace_write_one(write_bytes, save.stream,
                        family->finish.type ? &family->finish : &unfinished);
    recording_write_end(save.stream);
    return save_commit(&save, error);
}
