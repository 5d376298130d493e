#include "outline/coverage.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAMED = 3, /* the rest are counted: a test run can start hundreds */
    MAX_REASONS = 10,
};

static const OutlineRow *row_of(const Outline *outline, MemberId id) {
    return outline_find(outline, (Scope){id, 0});
}

static void add_count(Buf *out, const char *lead_in, size_t count, const char *one,
                      const char *many) {
    if (count)
        buf_printf(out, "%s%zu %s", lead_in, count, count == 1 ? one : many);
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
    add_count(out, "", processes, "process", "processes");
    add_count(out, processes ? " and " : "", threads, "worker thread", "worker threads");
    add_count(out, ", with ", parts[PART_TEST], "test", "tests");
    add_count(out, parts[PART_TEST] ? " and " : ", with ", parts[PART_REQUEST], "request",
              "requests");
}

static void add_members(Buf *out, const Outline *outline, const bool *picked) {
    size_t count = 0;
    for (MemberId id = MEMBER_ROOT; id < family_count(outline_family(outline)); id++) {
        if (!picked[id] || ++count > MAX_NAMED)
            continue;
        buf_puts(out, count > 1 ? ", " : "");
        outline_add_title(out, row_of(outline, id));
    }
    if (count > MAX_NAMED)
        buf_printf(out, " and %zu more", count - MAX_NAMED);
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

void coverage_add_member_gaps(Buf *out, const Outline *outline, const Scope *only) {
    const Family *family = outline_family(outline);
    const TraceEvent *begin = timeline_begin(family_main(family));
    if (!family_is_known(family) && begin && begin->host == HOST_NODE)
        buf_puts(out, "any other process or thread: a recording of version 1 holds only one\n");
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
        add_members(out, outline, alike);
        buf_printf(out, ": %s%s\n", row->traced ? "traced, but " : "not traced: ", row->remark);
    }
    if (untold)
        buf_printf(out, "%zu more, which `loopscope outline` lists\n", untold);
    if (family_unlisted_count(family))
        buf_printf(out, "%u processes past the first %d, which are not even listed\n",
                   family_unlisted_count(family), FAMILY_MAX_MEMBERS);
    free(told);
    free(alike);
}

void coverage_add_gaps(Buf *out, const Outline *outline, const Scope *only) {
    const TraceEvent *finish = family_finish(outline_family(outline));
    if (!finish) {
        buf_puts(out, "what is still to come: the run has not ended\n");
    } else if (trace_finish_is_cut(finish)) {
        buf_puts(out, "all that came after the trace was cut off, and what only the end of a run "
                      "shows: a callback that never returns, an await that never resumes, and what "
                      "keeps the loop alive\n");
    } else if (finish->limit || finish->reason) {
        buf_puts(out, "what would have come after the run was stopped, at ");
        text_add_duration(out, finish->time_us);
        buf_putc(out, '\n');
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
        buf_puts(out, "this is ");
        outline_add_title(out, row_of(outline, shown));
        buf_puts(out, "; your code also ran in ");
        add_members(out, outline, others);
        buf_puts(out, ". Choose with --only; `loopscope outline` lists them all");
    } else if (family_member(family, MEMBER_TERMINAL)->traced &&
               count_stdout_bytes(family, MEMBER_TERMINAL) > count_stdout_bytes(family, shown)) {
        buf_puts(out, "other processes printed too; --only terminal has all the output");
    }
    free(others);
}
