#include "ui/overview/overview.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "outline/coverage.h"
#include "playback/search.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_SLOWEST = 5,
    /* A heading and a remark, so that an entry is never in view without them. */
    SCROLL_MARGIN = 2,
};

/* Its name is set as the list is filled. */
static OutlineRow terminal_row = {.scope = {MEMBER_TERMINAL, 0},
                                  .id = "",

                                  .place = "",
                                  .remark = "",
                                  .traced = true};

void overview_done(Overview *overview) {
    free(overview->lines);
    buf_done(&overview->counts);
    *overview = (Overview){0};
}

static const Member *member_of(const Overview *overview, const OutlineRow *row) {
    return family_member(outline_family(overview->outline), row->scope.member);
}

bool overview_is_running(const Overview *overview, const OutlineRow *row) {
    return row->status == OUTLINE_UNFINISHED && member_of(overview, row)->fate == FATE_RUNNING &&
           !family_finish(outline_family(overview->outline));
}

/* A pool ends its workers with SIGTERM, and a user a server with SIGINT. */
static bool has_crashed(const Member *member) {
    return member->fate == FATE_KILLED && member->signal && member->signal != SIGTERM &&
           member->signal != SIGINT;
}

bool overview_is_wrong(const Overview *overview, const OutlineRow *row) {
    if (outline_went_wrong(row))
        return true;
    if (row->kind)
        return row->status == OUTLINE_UNFINISHED && !row->among_tests &&
               !overview_is_running(overview, row);
    const Member *member = member_of(overview, row);
    return member->gap.len || (has_crashed(member) && !row->dismissed);
}

void overview_add_result(Buf *out, const Overview *overview, const OutlineRow *row) {
    /* Translators: a result has 10 columns. */
    static const char *const fates[FATE_COUNT] = {
        [FATE_RUNNING] = NC_("result", "running"),   [FATE_EXITED] = NC_("result", "exited"),
        [FATE_KILLED] = NC_("result", "killed"),     [FATE_STOPPED] = NC_("result", "stopped"),
        [FATE_OUTLIVED] = NC_("result", "outlived"), [FATE_DETACHED] = NC_("result", "detached"),
        [FATE_UNSEEN] = NC_("result", "ended"),
    };
    const Member *member = member_of(overview, row);
    if (row == &terminal_row)
        return;
    if (!row->traced && member->gap.len)
        buf_puts(out, C_("result", "not traced"));
    else if (row->status == OUTLINE_CODE)
        lang_add(out, row->kind ? "{code}" : C_("status", "exit {code}"),
                 {"code", NUMBER(row->code)});
    else if (row->dismissed)
        buf_puts(out, C_("result", "done"));
    else if (overview_is_running(overview, row))
        buf_puts(out, _(fates[FATE_RUNNING]));
    else if (!row->kind && member->fate != FATE_RUNNING)
        buf_puts(out, _(fates[member->fate]));
    else
        buf_puts(out, outline_status_label(row->status));
}

/* Each letter that is typed goes through every row, and a server's mostly end alike. */
typedef struct {
    const char *filter;
    bool may_be_id;
    const OutlineRow *worded; /* the last row whose result was put into words… */
    bool result_matches;      /* …and whether that has the filter in it */
    Buf result;
} Matcher;

static bool ended_alike(const OutlineRow *a, const OutlineRow *b) {
    return a && a->kind && b->kind && a->scope.member == b->scope.member &&
           a->status == b->status && a->code == b->code;
}

static bool matches(const Overview *overview, const OutlineRow *row, Matcher *matcher) {
    if (!*matcher->filter)
        return true;
    const char *texts[] = {row->name, matcher->may_be_id ? row->id : "", row->place, row->remark};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (*texts[i] && search_contains(texts[i], matcher->filter))
            return true;
    if (!ended_alike(matcher->worded, row)) {
        buf_truncate(&matcher->result, 0);
        overview_add_result(&matcher->result, overview, row);
        matcher->result_matches = search_contains(buf_text(&matcher->result), matcher->filter);
        matcher->worded = row;
    }
    return matcher->result_matches;
}

static bool is_same(Scope a, Scope b) {
    return a.member == b.member && a.part == b.part;
}

static void add_line(Overview *overview, OverviewLine line) {
    overview->lines =
        mem_reserve(overview->lines, &overview->capacity, overview->count + 1, sizeof line);
    overview->lines[overview->count++] = line;
}

static void add_entry(Overview *overview, Section section, const OutlineRow *row) {
    if (overview->entry_counts[section]++ == 0)
        add_line(overview, (OverviewLine){NULL, LINE_HEADING, section});
    add_line(overview, (OverviewLine){row, LINE_ENTRY, section});
    if (section == SECTION_WRONG && *row->remark)
        add_line(overview, (OverviewLine){row, LINE_REMARK, section});
}

static bool was_selected(const Overview *overview, Section section, const OutlineRow *row) {
    return overview->moved && overview->section == section && is_same(row->scope, overview->scope);
}

typedef struct {
    const OutlineRow **items;
    size_t count;
} Rows;

/* A failed test makes its process fail, and each one above that. Those exits are no news. */
static void add_wrong(Overview *overview, Rows rows) {
    const Family *family = outline_family(overview->outline);
    bool *explained = mem_alloc(family_count(family), sizeof *explained);
    for (size_t i = 0; i < rows.count; i++) {
        const OutlineRow *row = rows.items[i];
        if (!overview_is_wrong(overview, row))
            continue;
        if (row->kind)
            add_entry(overview, SECTION_WRONG, row);
        if (!row->kind && !outline_went_wrong(row))
            continue;
        MemberId id = row->kind ? row->scope.member : member_of(overview, row)->parent;
        for (; id && !explained[id]; id = family_member(family, id)->parent)
            explained[id] = true;
    }
    for (size_t i = 0; i < rows.count; i++) {
        const OutlineRow *row = rows.items[i];
        if (row->kind || !overview_is_wrong(overview, row))
            continue;
        if (*row->remark || !explained[row->scope.member] ||
            was_selected(overview, SECTION_WRONG, row))
            add_entry(overview, SECTION_WRONG, row);
    }
    free(explained);
}

/* Tests and requests compete by how long they took. Failing those, processes do by how long they
 * were busy, since each lasts as long as its children. */
static int64_t slowness_us(const OutlineRow *row) {
    return row->kind ? row->duration_us : row->busy_us;
}

static void add_slowest(Overview *overview, Rows rows) {
    bool has_parts = false;
    for (size_t i = 0; i < rows.count && !has_parts; i++)
        has_parts = rows.items[i]->kind;
    const OutlineRow *slowest[MAX_SLOWEST + 1] = {0};
    const OutlineRow *kept = NULL;
    size_t rivals = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const OutlineRow *row = rows.items[i];
        if (was_selected(overview, SECTION_SLOWEST, row))
            kept = row;
        if (!row->traced || has_parts != (row->kind != 0) || row->status == OUTLINE_SKIPPED ||
            row->among_tests || overview_is_wrong(overview, row))
            continue;
        size_t at = MIN(rivals, MAX_SLOWEST);
        for (; at > 0 && slowness_us(slowest[at - 1]) < slowness_us(row); at--)
            slowest[at] = slowest[at - 1];
        slowest[at] = row;
        rivals++;
    }
    /* The faster half is not slow. But a lone test or request is what the user has come for. */
    size_t count = MIN((rivals + has_parts) / 2, MAX_SLOWEST);
    for (size_t i = 0; i < count; i++) {
        add_entry(overview, SECTION_SLOWEST, slowest[i]);
        kept = slowest[i] == kept ? NULL : kept;
    }
    if (kept)
        add_entry(overview, SECTION_SLOWEST, kept);
}

/* The line of that part in `section`, or else its first; -1 if it has none. */
static int64_t find_line(const Overview *overview, Scope scope, Section section) {
    int64_t found = -1;
    for (size_t i = 0; i < overview->count; i++) {
        const OverviewLine *line = &overview->lines[i];
        if (line->kind == LINE_ENTRY && is_same(line->row->scope, scope) &&
            (found < 0 || line->section == section))
            found = (int64_t)i;
    }
    return found;
}

static Rows find_matches(Overview *overview, const char *filter) {
    const Outline *outline = overview->outline;
    Rows rows = {(const OutlineRow **)mem_alloc(outline_count(outline), sizeof(OutlineRow *)), 0};
    Matcher matcher = {.filter = filter, .may_be_id = !filter[strspn(filter, "p.rt0123456789")]};
    overview->failed_count = 0;
    buf_truncate(&overview->counts, 0);
    coverage_add_counts(&overview->counts, outline);
    for (size_t i = 0; i < outline_count(outline); i++) {
        const OutlineRow *row = outline_row(outline, i);
        overview->end_us = MAX(overview->end_us, row->time_us + row->duration_us);
        overview->failed_count += row->kind && outline_went_wrong(row);
        overview->id_cols = MAX(overview->id_cols, (int)strlen(row->id));
        if (matches(overview, row, &matcher))
            rows.items[rows.count++] = row;
    }
    buf_done(&matcher.result);
    return rows;
}

void overview_fill(Overview *overview, const Outline *outline, const char *filter) {
    overview->outline = outline;
    overview->filtered = *filter;
    terminal_row.name = (char *)_("terminal: all that was printed");
    overview->count = 0;
    overview->end_us = 0;
    for (Section section = 0; section < SECTION_COUNT; section++)
        overview->entry_counts[section] = 0;
    Rows rows = find_matches(overview, filter);
    if (!*filter) {
        add_wrong(overview, rows);
        add_slowest(overview, rows);
    }
    if (family_member(outline_family(outline), MEMBER_TERMINAL)->traced &&
        search_contains(terminal_row.name, filter) && (!*filter || rows.count == 0))
        add_entry(overview, SECTION_ALL, &terminal_row);
    for (size_t i = 0; i < rows.count; i++)
        add_entry(overview, SECTION_ALL, rows.items[i]);
    free((void *)rows.items);

    int64_t line = overview->moved ? find_line(overview, overview->scope, overview->section) : -1;
    if (line >= 0) {
        overview->top += line - overview->selected;
        overview_select(overview, line, true);
        return;
    }
    overview->top = 0;
    overview_select(overview, 0, true);
    /* The terminal is no answer to "what ran?". */
    if (overview_selection(overview) == &terminal_row)
        overview_select(overview, overview->selected + 1, true);
    overview->moved = false;
}

const OutlineRow *overview_selection(const Overview *overview) {
    return overview->count ? overview->lines[overview->selected].row : NULL;
}

void overview_select(Overview *overview, int64_t line, bool downward) {
    if (overview->count == 0)
        return;
    int64_t last = (int64_t)overview->count - 1;
    last -= overview->lines[last].kind != LINE_ENTRY;
    /* The first line is a heading, and the second its entry. */
    line = MAX(MIN(line, last), 1);
    while (overview->lines[line].kind != LINE_ENTRY)
        line += downward ? 1 : -1;
    overview->selected = line;
    overview->scope = overview->lines[line].row->scope;
    overview->section = overview->lines[line].section;
    overview->moved = true;
}

void overview_select_scope(Overview *overview, Scope scope) {
    int64_t line = find_line(overview, scope, overview->section);
    if (line >= 0)
        overview_select(overview, line, true);
}

void overview_scroll(Overview *overview, int rows) {
    int64_t top = MIN(overview->top, overview->selected - SCROLL_MARGIN);
    top = MAX(top, overview->selected + SCROLL_MARGIN + 1 - rows);
    overview->top = MAX(MIN(top, (int64_t)overview->count - rows), 0);
}
