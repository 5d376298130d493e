#include "report/outline.h"

#include "base/mem.h"
#include "base/text.h"
#include "report/answer.h"
#include "report/answer_json.h"

#include <string.h>
#include <sys/param.h>

enum {
    MAX_INDENT = 8,
    /* What stands between the id and the name. */
    FIGURES_COLS = 42,
    SPLIT_COLS = 18,
    STATUS_COLS = 10,
    /* A request's io is marked if this much of it may have been a wait for the loop. */
    NOTABLY_UNSURE_US = 10000,
};

static bool is_within(const OutlineRow *row, const Scope *only, const Timeline *timeline) {
    return !only || (row->scope.member == only->member &&
                     timeline_part_within(timeline, row->scope.part, only->part));
}

typedef void RowVisitor(void *context, const OutlineRow *row);

static void visit_rows(const Outline *outline, const Scope *only, RowVisitor *visit,
                       void *context) {
    const Timeline *timeline = only ? family_open(outline_family(outline), only->member) : NULL;
    for (size_t i = 0; i < outline_count(outline); i++)
        if (is_within(outline_row(outline, i), only, timeline))
            visit(context, outline_row(outline, i));
    if (only)
        family_close(outline_family(outline), only->member);
}

typedef struct {
    Buf *out;
    const Family *family;
    int id_cols;
    size_t tests[OUTLINE_SKIPPED + 1];
    size_t requests, unanswered;
    bool any_unsure;
} Table;

static void measure_row(void *context, const OutlineRow *row) {
    Table *table = context;
    table->id_cols = MAX(table->id_cols, (int)strlen(row->id));
    table->tests[row->status] += row->kind == PART_TEST;
    table->requests += row->kind == PART_REQUEST;
    table->unanswered += row->kind == PART_REQUEST && row->status == OUTLINE_UNFINISHED;
}

/* Only a table with requests has these columns. */
static void add_split(Table *table, const OutlineRow *row) {
    bool is_unsure = row->unsure_us >= NOTABLY_UNSURE_US && row->unsure_us * 2 >= row->io_us;
    table->any_unsure |= is_unsure;
    if (row->kind == PART_REQUEST)
        buf_printf(table->out, "%7.1f%c %7.1f  ", (double)row->io_us / 1000, is_unsure ? '?' : ' ',
                   (double)row->loop_us / 1000);
    else if (table->requests)
        buf_printf(table->out, "%*s", SPLIT_COLS, "");
}

static void add_row(void *context, const OutlineRow *row) {
    Table *table = context;
    Buf *out = table->out;
    buf_printf(out, "%-*s %9.1f %9.1f ", table->id_cols, row->id, (double)row->time_us / 1000,
               (double)row->duration_us / 1000);
    if (row->traced)
        buf_printf(out, "%8.1f  ", (double)row->busy_us / 1000);
    else
        buf_printf(out, "%8s  ", "-");
    add_split(table, row);
    Buf status = {0};
    /* Translators: a status of at most 10 columns. */
    const char *code = row->kind ? "{code}" : C_("status", "exit {code}");
    lang_add(&status, row->status == OUTLINE_CODE ? code : outline_status_label(row->status),
             {"code", NUMBER(row->code)});
    int indent = 2 * (int)MIN(row->depth, MAX_INDENT);
    buf_printf(out, "%-*s %*s", answer_field_bytes(status.data, STATUS_COLS), status.data, indent,
               "");
    buf_done(&status);
    const char *placed = row->kind ? "{name} ({place})" : _("{name} (from {place})");
    prose_add_line(out, *row->place ? placed : "{name}", {"name", row->name},
                   {"place", row->place});
    if (!*row->remark)
        return;
    bool untraced = !row->traced && family_member(table->family, row->scope.member)->gap.len;
    buf_printf(out, "%*s! ",
               table->id_cols + FIGURES_COLS + (table->requests ? SPLIT_COLS : 0) + indent, "");
    prose_add_line(out, untraced ? _("not traced: {reason}") : "{reason}", {"reason", row->remark});
}

static void join_count(Buf *list, const char *text, size_t count) {
    Buf item = {0};
    lang_add(&item, text, {"count", NUMBER(count)});
    if (count)
        prose_join_name(list, item.data);
    buf_done(&item);
}

static void add_totals(const Table *table) {
    size_t passed = table->tests[OUTLINE_PASSED];
    size_t failed = table->tests[OUTLINE_FAILED];
    size_t skipped = table->tests[OUTLINE_SKIPPED];
    size_t unfinished = table->tests[OUTLINE_UNFINISHED];
    size_t answered = table->requests - table->unanswered;
    Buf tests = {0};
    join_count(&tests, P_("{count} passed", "{count} passed", passed), passed);
    join_count(&tests, P_("{count} failed", "{count} failed", failed), failed);
    join_count(&tests, P_("{count} skipped", "{count} skipped", skipped), skipped);
    join_count(&tests, P_("{count} unfinished", "{count} unfinished", unfinished), unfinished);
    if (tests.len)
        prose_add_line(table->out, _("Tests: {list}."), {"list", tests.data});
    buf_done(&tests);
    if (table->requests)
        prose_add_line(table->out,
                       P_("Requests: {count} answered, {unanswered} not.",
                          "Requests: {count} answered, {unanswered} not.", answered),
                       {"count", NUMBER(answered)}, {"unanswered", NUMBER(table->unanswered)});
    if (table->any_unsure)
        prose_add_line(table->out, _("? Most of that io may be a wait for the loop, which was too "
                                     "busy to see the result come."));
}

static void add_heading(Buf *out, const char *text, int width_cols, const char *gap) {
    buf_printf(out, "%*s%s", answer_field_bytes(text, width_cols), text, gap);
}

static void add_headings(const Table *table) {
    Buf *out = table->out;
    buf_printf(out, "%-*s ", table->id_cols, "id");
    /* Translators: a heading of at most 9 columns. */
    add_heading(out, C_("column", "at ms"), 9, " ");
    /* Translators: a heading of at most 9 columns. */
    add_heading(out, C_("column", "took"), 9, " ");
    /* Translators: a heading of at most 8 columns. */
    add_heading(out, C_("column", "busy"), 8, "  ");
    if (table->requests) {
        /* Translators: a heading of at most 7 columns. */
        add_heading(out, C_("column", "io"), 7, "  ");
        /* Translators: a heading of at most 7 columns. */
        add_heading(out, C_("column", "loop"), 7, "  ");
    }
    /* Translators: a heading of at most 10 columns. */
    const char *status = C_("column", "status");
    buf_printf(out, "%-*s %s\n", answer_field_bytes(status, STATUS_COLS), status,
               C_("column", "name"));
}

void outline_add_text(Buf *out, const Outline *outline, const Scope *only) {
    Table table = {.out = out, .family = outline_family(outline), .id_cols = 2};
    visit_rows(outline, only, measure_row, &table);
    add_headings(&table);
    visit_rows(outline, only, add_row, &table);
    buf_putc(out, '\n');
    add_totals(&table);
    prose_add(out, _("--only ID opens one part."));
    if (family_member(table.family, MEMBER_TERMINAL)->traced)
        prose_add(out, _("--only terminal has all that the command printed."));
    buf_putc(out, '\n');
}

static void set_text(json_t *object, const char *key, const char *text) {
    if (*text)
        json_object_set_new(object, key, json_string(text));
}

static void set_id(json_t *object, const char *key, MemberId id) {
    Buf text = {0};
    member_add_id(&text, id);
    set_text(object, key, text.data);
    buf_done(&text);
}

static void set_member(json_t *object, const Member *member) {
    json_object_set_new(object, "traced", json_boolean(member->traced));
    if (member->parent)
        set_id(object, "parent", member->parent);
    if (member->pid)
        json_object_set_new(object, "pid", json_integer(member->pid));
    if (member->thread)
        json_object_set_new(object, "thread", json_integer(member->thread));
    if (member->signal)
        json_object_set_new(object, "signal", json_integer(member->signal));
}

static void set_request(json_t *object, const OutlineRow *row) {
    json_object_set_new(object, "io", json_real(answer_json_ms(row->io_us)));
    json_object_set_new(object, "loop", json_real(answer_json_ms(row->loop_us)));
    json_object_set_new(object, "unsure", json_real(answer_json_ms(row->unsure_us)));
    if (row->aborted)
        json_object_set_new(object, "aborted", json_true());
}

static void add_line(void *context, const OutlineRow *row) {
    Table *table = context;
    json_t *status = row->status == OUTLINE_CODE ? json_integer(row->code)
                                                 : json_string(outline_status_word(row->status));
    json_t *object = mem_check(json_pack(
        "{ss ss ss sf sf sf so}", "part", row->kind ? trace_part_kind_word(row->kind) : "process",
        "id", row->id, "name", row->name, "time", answer_json_ms(row->time_us), "duration",
        answer_json_ms(row->duration_us), "busy", answer_json_ms(row->busy_us), "status", status));
    if (row->kind == PART_REQUEST)
        set_request(object, row);
    if (row->kind)
        set_id(object, "process", row->scope.member);
    else
        set_member(object, family_member(table->family, row->scope.member));
    set_text(object, "place", row->place);
    set_text(object, row->kind ? "message" : "reason", row->remark);
    jsontext_add_line(table->out, object);
}

void outline_add_json(Buf *out, const Outline *outline, const Scope *only) {
    visit_rows(outline, only, add_line, &(Table){.out = out, .family = outline_family(outline)});
}
