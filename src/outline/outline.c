#include "outline/outline.h"

#include "base/mem.h"
#include "base/scan.h"
#include "base/text.h"
#include "lang/stored.h"
#include "outline/split.h"
#include "words/label.h"
#include "words/phrase.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    NAME_COLS = 400, /* a name may be a whole URL, or a test's table of data */
    REMARK_COLS = 400,
    TITLE_COLS = 48,
    FIRST_HTTP_ERROR = 500,
    /* Requests are split anew once a timeline has grown by one part in this many, so that all the
     * updates together take linear time. */
    SPLIT_GROWTH = 8,
    /* Making a row takes as long as reading this many events. */
    EVENTS_PER_ROW = 32,
};

/* What is known of one member. `rows[0]` is its own, and `rows[n]` that of its part n. */
typedef struct {
    OutlineRow *rows;
    size_t count, capacity;
    char **spawn_places; /* by sequence number, from `first_spawn` */
    uint32_t first_spawn;
    size_t spawn_count, spawn_capacity;
    uint32_t asides_read;
    size_t size_seen; /* the timeline's events and asides, when the rows were last updated */
    bool has_requests;
    uint32_t split_at;  /* how many events had come as the last split began */
    Splitter *splitter; /* while one is under way, which keeps the timeline open */
    char *crash;        /* the remark on the error that ended it, or NULL */
    TraceReason crash_reason;
    bool dismissed;
    bool complete; /* its timeline has been read to the end */
    int64_t busy_us;
    MemberId first_child, next_sibling;
} Branch;

struct Outline {
    Family *family;
    bool splits_requests;
    size_t budget; /* how many more events this update may read */
    Branch *branches;
    size_t branch_count, branch_capacity;
    const OutlineRow **rows;
    size_t count, capacity;
};

static void row_done(OutlineRow *row) {
    free(row->id);
    free(row->name);
    free(row->place);
    free(row->remark);
}

static char *safe_line(const char *text, size_t len, size_t width_cols) {
    Buf line = {0};
    Buf safe = {0};
    for (size_t i = 0; i < len && line.len <= 4 * width_cols; i++) {
        bool is_space = text[i] == '\n' || text[i] == '\r' || text[i] == ' ';
        if (!is_space || (line.len && line.data[line.len - 1] != ' '))
            buf_putc(&line, is_space ? ' ' : text[i]);
    }
    if (line.len && line.data[line.len - 1] == ' ')
        buf_truncate(&line, line.len - 1);
    text_add_clipped(&safe, buf_text(&line), line.len, width_cols);
    buf_done(&line);
    return buf_take(&safe);
}

static char *place_of(const Timeline *timeline, TraceSite site) {
    Buf place = {0};
    label_add_site(&place, timeline, site);
    return buf_take(&place);
}

static char *id_of(Scope scope, TracePartKind kind) {
    Buf id = {0};
    member_add_id(&id, scope.member);
    if (scope.part)
        buf_printf(&id, ".%c%u", trace_part_kind_word(kind)[0], scope.part);
    return buf_take(&id);
}

static int64_t last_time_us(const Timeline *timeline) {
    uint32_t count = timeline_count(timeline);
    return count ? timeline_event(timeline, count - 1).time_us : 0;
}

static OutlineStatus status_of(const TimelinePart *part) {
    static const OutlineStatus statuses[VERDICT_COUNT] = {[VERDICT_PASSED] = OUTLINE_PASSED,
                                                          [VERDICT_FAILED] = OUTLINE_FAILED,
                                                          [VERDICT_SKIPPED] = OUTLINE_SKIPPED};
    if (part->kind == PART_REQUEST)
        return part->code ? OUTLINE_CODE : OUTLINE_UNFINISHED;
    return statuses[part->verdict];
}

static void update_part(OutlineRow *row, const Timeline *timeline, int64_t now_us) {
    const TimelinePart *part = timeline_part(timeline, row->scope.part);
    if (!row->id) {
        row->kind = part->kind;
        row->traced = true;
        row->id = id_of(row->scope, part->kind);
        row->name = safe_line(part->name.text, part->name.len, NAME_COLS);
        row->place = place_of(timeline, part->site);
        row->time_us = part->began_us;
    }
    if (!row->remark || part->message.len) {
        free(row->remark);
        row->remark = safe_line(part->message.text, part->message.len, REMARK_COLS);
    }
    bool ended = part->ended_at != TIMELINE_NEVER;
    row->duration_us = MAX((ended ? part->ended_us : now_us) - part->began_us, 0);
    if (!row->io_us && !row->loop_us)
        row->busy_us = part->busy_us;
    row->aborted = part->kind == PART_REQUEST && part->verdict == VERDICT_FAILED;
    row->status = status_of(part);
    row->code = part->code;
}

static void end_split(Outline *outline, MemberId id) {
    Branch *branch = &outline->branches[id];
    if (branch->splitter)
        family_close(outline->family, id);
    split_free(branch->splitter);
    branch->splitter = NULL;
}

static bool is_split_due(const Outline *outline, const Branch *branch, const Timeline *timeline) {
    uint32_t growth = timeline_count(timeline) - branch->split_at;
    if (!outline->splits_requests || !branch->has_requests)
        return false;
    return timeline_finish(timeline) ? growth > 0 : growth >= branch->split_at / SPLIT_GROWTH;
}

/* One that began before the timeline finished may be followed by another. */
static void update_splits(Outline *outline, MemberId id, const Timeline *timeline, int64_t now_us) {
    Branch *branch = &outline->branches[id];
    if (!branch->splitter && outline->budget && is_split_due(outline, branch, timeline)) {
        branch->split_at = timeline_count(timeline);
        branch->splitter = split_start(family_open(outline->family, id), now_us);
    }
    uint32_t count = 0;
    const Split *splits =
        branch->splitter ? split_advance(branch->splitter, &outline->budget, &count) : NULL;
    if (!splits)
        return;
    for (size_t part = 1; part <= count; part++) {
        OutlineRow *row = &branch->rows[part];
        if (row->kind != PART_REQUEST)
            continue;
        row->busy_us = splits[part].busy_us;
        row->io_us = splits[part].io_us;
        row->loop_us = splits[part].loop_us;
        row->unsure_us = splits[part].unsure_us;
    }
    end_split(outline, id);
    if (timeline_finish(timeline) && is_split_due(outline, branch, timeline))
        update_splits(outline, id, timeline, now_us);
}

static void grow_rows(Branch *branch, MemberId id, size_t count) {
    branch->rows = mem_reserve(branch->rows, &branch->capacity, count, sizeof *branch->rows);
    for (; branch->count < count; branch->count++)
        branch->rows[branch->count] = (OutlineRow){.scope = {id, (TracePart)branch->count}};
}

static void read_spawns(Branch *branch, const Timeline *timeline, size_t *budget) {
    for (; *budget && branch->asides_read < timeline_aside_count(timeline); branch->asides_read++) {
        --*budget;
        TraceEvent aside = timeline_aside(timeline, branch->asides_read);
        if (aside.type != TRACE_SPAWN)
            continue;
        branch->first_spawn = branch->spawn_count ? branch->first_spawn : aside.sequence;
        branch->spawn_places =
            (char **)mem_reserve((void *)branch->spawn_places, &branch->spawn_capacity,
                                 branch->spawn_count + 1, sizeof(char *));
        branch->spawn_places[branch->spawn_count++] = place_of(timeline, aside.site);
    }
}

static void spend(Outline *outline, size_t events) {
    outline->budget -= MIN(events, outline->budget);
}

static void update_parts(Outline *outline, MemberId id, const Timeline *timeline, int64_t now_us) {
    Branch *branch = &outline->branches[id];
    size_t size = (size_t)timeline_count(timeline) + timeline_aside_count(timeline);
    size_t wanted = (size_t)timeline_part_count(timeline) + 1;
    if (size == branch->size_seen && wanted == branch->count)
        return;
    branch->size_seen = size;
    size_t added = MIN(wanted - branch->count, outline->budget / EVENTS_PER_ROW + 1);
    spend(outline, added * EVENTS_PER_ROW);
    grow_rows(branch, id, branch->count + added);
    bool has_tests = false;
    for (size_t part = 1; part < branch->count; part++) {
        update_part(&branch->rows[part], timeline, now_us);
        has_tests |= branch->rows[part].kind == PART_TEST;
        branch->has_requests |= branch->rows[part].kind == PART_REQUEST;
    }
    for (size_t part = 1; part < branch->count; part++)
        branch->rows[part].among_tests = has_tests && branch->rows[part].kind == PART_REQUEST;
}

static char *describe_crash(const Timeline *timeline, const TraceEvent *error) {
    TimelineText message = phrase_error_message(error);
    Buf text = {0};
    label_add_error_line(&text, error, message);
    char *line = safe_line(buf_text(&text), text.len, REMARK_COLS);
    char *place = place_of(timeline, error->site);
    buf_truncate(&text, 0);
    lang_add(&text, *place ? "{error} ({place})" : "{error}", {"error", line}, {"place", place});
    free(line);
    free(place);
    return buf_take(&text);
}

static void read_timeline(Outline *outline, MemberId id) {
    Branch *branch = &outline->branches[id];
    const Timeline *timeline =
        branch->complete || !outline->budget ? NULL : family_open(outline->family, id);
    if (!timeline)
        return;
    const Member *member = family_member(outline->family, id);
    int64_t now_us = member->fate == FATE_RUNNING ? last_time_us(timeline) : member->ended_us;
    /* One that was put away is costly to open, so it is read in one go. */
    bool was_put_away = family_has_put_away(outline->family, id);
    size_t budget = outline->budget;
    outline->budget = was_put_away ? SIZE_MAX : budget;
    update_parts(outline, id, timeline, now_us);
    read_spawns(branch, timeline, &outline->budget);
    update_splits(outline, id, timeline, now_us);
    branch->busy_us = timeline_busy_us(timeline);
    branch->dismissed = timeline_was_dismissed(timeline);
    const TraceEvent *crash = timeline_crash(timeline);
    if (crash && !branch->crash) {
        branch->crash = describe_crash(timeline, crash);
        branch->crash_reason = crash->reason;
    }
    branch->complete = timeline_finish(timeline) && outline->budget;
    if (was_put_away) {
        outline->budget = budget;
        spend(outline, 2 * branch->size_seen);
    }
    family_close(outline->family, id);
}

static void add_fate(Buf *out, const Member *member) {
    if (member->fate == FATE_KILLED && member->thread)
        buf_puts(out, _("it was terminated"));
    else if (member->fate == FATE_KILLED)
        phrase_add_ended(out, _("it {ended}"),
                         &(TraceEvent){.reason = REASON_KILLED, .signal = member->signal});
    else if (member->fate == FATE_STOPPED)
        buf_puts(out, _("it was stopped with the run"));
    else if (member->fate == FATE_OUTLIVED)
        buf_puts(out, member->thread ? _("it was still there when its process ended")
                                     : _("it was still there when the command ended"));
    else if (member->fate == FATE_DETACHED)
        buf_puts(out, _("it detached, and went on after the command had ended"));
}

static void describe_member(OutlineRow *row, const Member *member) {
    Buf text = {0};
    buf_add(&text, member->name.data, member->name.len);
    /* A name such as "[eval]" is no file's. */
    if (member->file.len && member->file.data[0] != '[' && !strstr(text.data, member->file.data))
        buf_printf(&text, " (%s)", member->file.data);
    row->name = safe_line(text.data, text.len, NAME_COLS);
    buf_truncate(&text, 0);
    if (member->gap.len)
        stored_add(&text, member->gap.data);
    else
        add_fate(&text, member);
    row->remark = safe_line(text.data, text.len, REMARK_COLS);
    buf_done(&text);
    row->traced = member->traced;
    row->time_us = member->started_us;
    row->status = member->fate == FATE_EXITED ? OUTLINE_CODE : OUTLINE_UNFINISHED;
    row->code = member->code;
}

/* Where no member is known, the one timeline has to say it all. */
static void describe_loner(OutlineRow *row, const Timeline *timeline) {
    const TraceEvent *begin = timeline_begin(timeline);
    const TraceEvent *finish = timeline_finish(timeline);
    const char *file = begin ? timeline_string(timeline, begin->site.file) : "";
    Buf remark = {0};
    bool exited = finish && !finish->reason && !finish->limit && !finish->signal;
    if (finish && !exited)
        phrase_add_ended(&remark, _("the run {ended}"), finish);
    row->name = safe_line(file, strlen(file), NAME_COLS);
    row->remark = buf_take(&remark);
    row->traced = true;
    row->status = exited ? OUTLINE_CODE : OUTLINE_UNFINISHED;
    row->code = exited ? finish->code : 0;
}

static void update_member(Outline *outline, MemberId id, int64_t now_us) {
    const Member *member = family_member(outline->family, id);
    Branch *branch = &outline->branches[id];
    const Branch *parent = &outline->branches[member->parent];
    uint32_t spawn = member->spawn - parent->first_spawn;
    bool has_place = member->spawn && spawn < parent->spawn_count;
    grow_rows(branch, id, 1);
    OutlineRow *row = &branch->rows[0];
    row_done(row);
    *row = (OutlineRow){.scope = {id, 0},
                        .id = id_of((Scope){id, 0}, PART_KIND_NONE),
                        .depth = member->parent ? parent->rows[0].depth + 1 : 0,
                        .place = mem_strdup(has_place ? parent->spawn_places[spawn] : ""),
                        .busy_us = branch->busy_us};
    if (family_is_known(outline->family))
        describe_member(row, member);
    else
        describe_loner(row, family_main(outline->family));
    if (branch->dismissed && !member->gap.len) {
        row->dismissed = true;
        free(row->remark);
        row->remark = mem_strdup(_("its runner ended it, with its files done"));
    } else if (branch->crash && !*row->remark) {
        row->crash = branch->crash_reason;
        free(row->remark);
        row->remark = mem_strdup(branch->crash);
    }
    row->duration_us =
        MAX((member->fate == FATE_RUNNING ? now_us : member->ended_us) - row->time_us, 0);
    for (size_t part = 1; part < branch->count; part++)
        branch->rows[part].depth = row->depth + 1;
}

static void list_branch(Outline *outline, const Branch *branch) {
    outline->rows =
        (const OutlineRow **)mem_reserve((void *)outline->rows, &outline->capacity,
                                         outline->count + branch->count, sizeof(OutlineRow *));
    for (size_t i = 0; i < branch->count; i++)
        outline->rows[outline->count++] = &branch->rows[i];
}

/* The terminal's branch, which has no rows, is the parent of the root. */
static void list_in_tree_order(Outline *outline) {
    Branch *branches = outline->branches;
    for (size_t id = 0; id < outline->branch_count; id++)
        branches[id].first_child = 0;
    for (MemberId id = (MemberId)outline->branch_count - 1; id >= MEMBER_ROOT; id--) {
        Branch *parent = &branches[family_member(outline->family, id)->parent];
        branches[id].next_sibling = parent->first_child;
        parent->first_child = id;
    }
    outline->count = 0;
    for (MemberId id = branches[0].first_child; id;) {
        list_branch(outline, &branches[id]);
        if (branches[id].first_child) {
            id = branches[id].first_child;
            continue;
        }
        while (id && !branches[id].next_sibling)
            id = family_member(outline->family, id)->parent;
        id = id ? branches[id].next_sibling : 0;
    }
}

bool outline_advance(Outline *outline, size_t max_events) {
    outline->budget = max_events;
    uint32_t count = family_count(outline->family);
    outline->branches =
        mem_reserve(outline->branches, &outline->branch_capacity, count, sizeof(Branch));
    for (; outline->branch_count < count; outline->branch_count++)
        outline->branches[outline->branch_count] = (Branch){0};
    int64_t now_us = last_time_us(family_main(outline->family));
    for (MemberId id = MEMBER_ROOT; id < count; id++) {
        const Member *member = family_member(outline->family, id);
        now_us = MAX(now_us, MAX(member->started_us, member->ended_us));
    }
    for (MemberId id = MEMBER_ROOT; id < count; id++) {
        read_timeline(outline, id);
        update_member(outline, id, now_us);
    }
    list_in_tree_order(outline);
    return outline->budget > 0;
}

void outline_update(Outline *outline) {
    outline_advance(outline, SIZE_MAX);
}

Outline *outline_new_empty(Family *family) {
    Outline *outline = mem_alloc(1, sizeof *outline);
    outline->family = family;
    return outline;
}

Outline *outline_new(Family *family) {
    Outline *outline = outline_new_empty(family);
    outline_update(outline);
    return outline;
}

void outline_split_requests(Outline *outline) {
    for (size_t id = 0; id < outline->branch_count && !outline->splits_requests; id++)
        outline->branches[id].complete &= !outline->branches[id].has_requests;
    outline->splits_requests = true;
}

void outline_free(Outline *outline) {
    if (!outline)
        return;
    for (Branch *branch = outline->branches; branch < outline->branches + outline->branch_count;
         branch++) {
        end_split(outline, (MemberId)(branch - outline->branches));
        for (size_t i = 0; i < branch->count; i++)
            row_done(&branch->rows[i]);
        for (size_t i = 0; i < branch->spawn_count; i++)
            free(branch->spawn_places[i]);
        free(branch->rows);
        free(branch->crash);
        free((void *)branch->spawn_places);
    }
    free(outline->branches);
    free((void *)outline->rows);
    free(outline);
}

Family *outline_family(const Outline *outline) {
    return outline->family;
}

size_t outline_count(const Outline *outline) {
    return outline->count;
}

const OutlineRow *outline_row(const Outline *outline, size_t index) {
    return outline->rows[index];
}

const OutlineRow *outline_find(const Outline *outline, Scope scope) {
    const Branch *branch =
        scope.member < outline->branch_count ? &outline->branches[scope.member] : NULL;
    return branch && scope.part < branch->count ? &branch->rows[scope.part] : NULL;
}

const char *outline_status_word(OutlineStatus status) {
    static const char *const words[] = {
        [OUTLINE_UNFINISHED] = "unfinished", [OUTLINE_CODE] = "",
        [OUTLINE_PASSED] = "passed",         [OUTLINE_FAILED] = "failed",
        [OUTLINE_SKIPPED] = "skipped",
    };
    return words[status];
}

const char *outline_status_label(OutlineStatus status) {
    /* Translators: these are said of a test, in at most 10 columns. */
    static const char *const labels[] = {
        [OUTLINE_UNFINISHED] = NC_("status", "unfinished"),
        [OUTLINE_CODE] = "",
        [OUTLINE_PASSED] = NC_("status", "passed"),
        [OUTLINE_FAILED] = NC_("status", "failed"),
        [OUTLINE_SKIPPED] = NC_("status", "skipped"),
    };
    return _(labels[status]);
}

bool outline_went_wrong(const OutlineRow *row) {
    if (row->among_tests)
        return false;
    if (row->aborted)
        return true;
    if (row->status != OUTLINE_CODE)
        return row->status == OUTLINE_FAILED;
    return row->kind == PART_REQUEST ? row->code >= FIRST_HTTP_ERROR : row->code != 0;
}

void outline_add_title(Buf *out, const OutlineRow *row) {
    buf_printf(out, "%s `", row->id);
    text_add_clipped(out, row->name, strlen(row->name), TITLE_COLS);
    buf_putc(out, '`');
}

/* Whether the command is a package's program, such as "mocha test/". A pool starts its workers as
 * threads, or as a script with no arguments, such as "forks.js", which says nothing. */
static bool is_tool(const Member *member) {
    const char *command = buf_text(&member->name);
    if (member->thread || !*command || strncmp(command, "node ", strlen("node ")) == 0)
        return false;
    return !member->parent || strchr(command, ' ') || !strchr(command, '.');
}

void outline_add_short_title(Buf *out, const Outline *outline, MemberId id) {
    member_add_id(out, id);
    const OutlineRow *row = outline_find(outline, (Scope){id, 0});
    const Member *member = family_member(outline->family, id);
    if (!row)
        return;
    bool has_file = member->file.len && member->file.data[0] != '[';
    bool by_tool = has_file && is_tool(member);
    const char *name = has_file && !by_tool ? scan_file_name(member->file.data) : row->name;
    buf_putc(out, ' ');
    text_add_clipped(out, name, by_tool ? strcspn(name, " ") : strlen(name), TITLE_COLS);
}
