#include "outline/coverage.h"

#include "base/mem.h"
#include "lang/prose.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_NAMED = 3, /* the rest are counted: a test run can start hundreds */
    MAX_REASONS = 10,
};

static const OutlineRow *row_of(const Outline *outline, MemberId id) {
    return outline_find(outline, (Scope){id, 0});
}

static void join_count(Buf *list, const char *text, size_t count) {
    Buf item = {0};
    lang_add(&item, text, {"count", NUMBER(count)});
    if (count)
        prose_join(list, _("{list} and {item}"), item.data);
    buf_done(&item);
}

void coverage_add_counts(Buf *out, const Outline *outline) {
    size_t parts[PART_KIND_COUNT] = {0};
    size_t threads = 0;
    for (size_t i = 0; i < outline_count(outline); i++) {
        const OutlineRow *row = outline_row(outline, i);
        bool is_thread =
            !row->kind && family_member(outline_family(outline), row->scope.member)->thread;
        threads += row->traced && is_thread;
        parts[row->kind] += row->traced && !is_thread;
    }
    size_t processes = parts[PART_KIND_NONE];
    size_t tests = parts[PART_TEST];
    size_t requests = parts[PART_REQUEST];
    Buf members = {0};
    Buf within = {0};
    join_count(&members, P_("{count} process", "{count} processes", processes), processes);
    join_count(&members, P_("{count} worker thread", "{count} worker threads", threads), threads);
    join_count(&within, P_("{count} test", "{count} tests", tests), tests);
    join_count(&within, P_("{count} request", "{count} requests", requests), requests);
    lang_add(out, within.len ? _("{processes}, with {parts}") : "{processes}",
             {"processes", buf_text(&members)}, {"parts", within.data});
    buf_done(&members);
    buf_done(&within);
}

/* The caller frees it. */
static char *list_members(const Outline *outline, const bool *picked) {
    Buf list = {0};
    size_t count = 0;
    for (MemberId id = MEMBER_ROOT; id < family_count(outline_family(outline)); id++) {
        if (!picked[id] || ++count > MAX_NAMED)
            continue;
        Buf title = {0};
        outline_add_title(&title, row_of(outline, id));
        prose_join_name(&list, title.data);
        buf_done(&title);
    }
    prose_count_rest(&list, count, MAX_NAMED);
    return buf_take(&list);
}

/* That a process which ran none of the user's code was killed hides nothing; nor does the stop of
 * the whole run need telling for each. */
static bool has_gap(const Outline *outline, const Scope *only, MemberId id) {
    if ((only && only->member != id) || row_of(outline, id)->dismissed)
        return false;
    const Member *member = family_member(outline_family(outline), id);
    bool cut_short = member->fate == FATE_KILLED || member->fate == FATE_OUTLIVED;
    return member->gap.len || member->fate == FATE_DETACHED || (member->traced && cut_short);
}

static void add_untold(Buf *out, size_t count) {
    if (count)
        prose_add_line(out,
                       P_("{count} more, which `loopscope outline` lists",
                          "{count} more, which `loopscope outline` lists", count),
                       {"count", NUMBER(count)});
}

void coverage_add_member_gaps(Buf *out, const Outline *outline, const Scope *only) {
    const Family *family = outline_family(outline);
    const TraceEvent *begin = timeline_begin(family_main(family));
    if (!family_is_known(family) && begin && begin->host == HOST_NODE)
        prose_add_line(out,
                       _("any other process or thread: a recording of version 1 holds only one"));
    /* Each timeline is cut a little earlier than the family, and other answers go by that. */
    const TimelineDropped *dropped = timeline_dropped(family_main(family));
    if (family_dropped_us(family))
        prose_add_line(
            out,
            _("the past before {time}, which was dropped (--last) but for what was still waiting"),
            {"time", DURATION(dropped ? dropped->until_us : family_dropped_us(family))});
    uint32_t count = family_count(family);
    bool *told = mem_alloc(count, sizeof *told);
    bool *alike = mem_alloc(count, sizeof *alike);
    size_t reasons = 0;
    size_t untold = 0;
    for (MemberId id = MEMBER_ROOT; id < count; id++) {
        if (told[id] || !has_gap(outline, only, id))
            continue;
        if (++reasons > MAX_REASONS) {
            untold++;
            continue;
        }
        const OutlineRow *row = row_of(outline, id);
        for (MemberId other = MEMBER_ROOT; other < count; other++) {
            alike[other] = has_gap(outline, only, other) &&
                           row_of(outline, other)->traced == row->traced &&
                           strcmp(row_of(outline, other)->remark, row->remark) == 0;
            told[other] |= alike[other];
        }
        char *members = list_members(outline, alike);
        prose_add_line(out,
                       row->traced ? _("{processes}: traced, but {reason}")
                                   : _("{processes}: not traced: {reason}"),
                       {"processes", members}, {"reason", row->remark});
        free(members);
    }
    add_untold(out, untold);
    uint32_t unlisted = family_unlisted_count(family);
    if (unlisted)
        prose_add_line(out,
                       P_("{count} process past the first {limit}, which is not even listed",
                          "{count} processes past the first {limit}, which are not even listed",
                          unlisted),
                       {"count", NUMBER(unlisted)}, {"limit", NUMBER(FAMILY_MAX_MEMBERS)});
    free(told);
    free(alike);
}

void coverage_add_crashes(Buf *out, const Outline *outline, const Scope *only) {
    uint32_t members = family_count(outline_family(outline));
    size_t count = 0;
    for (MemberId id = MEMBER_ROOT; id < members; id++) {
        const OutlineRow *row = row_of(outline, id);
        /* A rejection is a finding, which says as much. */
        if (!row->crash || row->crash == REASON_REJECTION || (only && only->member != id) ||
            ++count > MAX_REASONS)
            continue;
        Buf title = {0};
        outline_add_title(&title, row);
        prose_add_line(out,
                       members > MEMBER_ROOT + 1
                           ? _("what {process} would have done, had it not died of {error}")
                           : _("what the program would have done, had it not died of {error}"),
                       {"process", title.data}, {"error", row->remark});
        buf_done(&title);
    }
    add_untold(out, count - MIN(count, MAX_REASONS));
}

void coverage_add_gaps(Buf *out, const Outline *outline, const Scope *only) {
    const TraceEvent *finish = family_finish(outline_family(outline));
    if (!finish) {
        prose_add_line(out, _("what is still to come: the run has not ended"));
    } else if (trace_finish_is_cut(finish)) {
        prose_add_line(out, _("all that came after the trace was cut off, and what only the end of "
                              "a run shows: a callback that never returns, an await that never "
                              "resumes, and what keeps the loop alive"));
    } else if (finish->limit || finish->reason) {
        prose_add_line(out, _("what would have come after the run was stopped, at {time}"),
                       {"time", DURATION(finish->time_us)});
    }
    coverage_add_member_gaps(out, outline, only);
}

static size_t count_stdout_bytes(Family *family, MemberId id) {
    const Timeline *timeline = family_open(family, id);
    size_t total = 0;
    for (uint32_t nth = 0; timeline && nth < timeline_console_count(timeline); nth++) {
        TraceEvent event = timeline_event(timeline, timeline_console_event(timeline, nth));
        total += event.stream == STREAM_STDOUT ? event.text_len : 0;
    }
    family_close(family, id);
    return total;
}

void coverage_add_others(Buf *out, const Outline *outline, MemberId shown) {
    Family *family = outline_family(outline);
    bool *others = mem_alloc(family_count(family), sizeof *others);
    bool any = false;
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++) {
        others[id] = id != shown && family_member(family, id)->traced;
        any |= others[id];
    }
    if (any) {
        Buf title = {0};
        outline_add_title(&title, row_of(outline, shown));
        char *members = list_members(outline, others);
        lang_add(out,
                 _("this is {process}; your code also ran in {others}. Choose with --only; "
                   "`loopscope outline` lists them all"),
                 {"process", title.data}, {"others", members});
        free(members);
        buf_done(&title);
    } else if (family_member(family, MEMBER_TERMINAL)->traced &&
               count_stdout_bytes(family, MEMBER_TERMINAL) > count_stdout_bytes(family, shown)) {
        buf_puts(out, _("other processes printed too; --only terminal has all the output"));
    }
    free(others);
}
