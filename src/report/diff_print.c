/* A diff as text and as JSON. */
#include "report/diff.h"

#include "base/text.h"
#include "report/answer_json.h"

#include <string.h>

enum {
    /* Two of these, a mark and the gaps make 79 columns. */
    CELL_COLS = 37
};

static void add_row(Buf *out, char mark, const char *left, const char *right) {
    buf_printf(out, "%c ", mark);
    size_t cols = left != NULL ? text_add_clipped(out, left, strlen(left), CELL_COLS) : 0;
    if (right != NULL) {
        buf_printf(out, "%*s", (int)(CELL_COLS - cols) + 3, "");
        text_add_clipped(out, right, strlen(right), CELL_COLS);
    }
    buf_putc(out, '\n');
}

void diff_add_text(Buf *out, const Diff *diff) {
    answer_add_text(out, &diff->lead);
    if (diff->row_count > 0) {
        char rule[CELL_COLS + 1] = {0};
        memset(rule, '-', CELL_COLS);
        add_row(out, ' ', diff->sides[0].title, diff->sides[1].title);
        add_row(out, ' ', rule, rule);
        size_t unshown = diff->common - diff->parting_row;
        if (unshown > 0) {
            buf_puts(out, "  ");
            prose_add_line(out, P_("({count} more in common)", "({count} more in common)", unshown),
                           {"count", NUMBER(unshown)});
        }
        for (size_t i = 0; i < diff->row_count; i++) {
            const DiffRow *row = &diff->rows[i];
            add_row(out, row->same ? ' ' : '>', row->cells[0].text, row->cells[1].text);
        }
        buf_putc(out, '\n');
    }
    answer_add_text(out, &diff->reason);
}

static void add_paragraphs(json_t *array, const Answer *answer) {
    for (size_t i = 0; i < answer->count; i++) {
        if (answer->lines[i].role != ANSWER_BLANK) {
            json_array_append_new(array, json_string(answer->lines[i].text));
        }
    }
}

void diff_add_json(Buf *out, const Diff *diff) {
    json_t *rows = json_array();
    for (size_t i = diff->parting_row; i < diff->row_count; i++) {
        const DiffRow *row = &diff->rows[i];
        json_array_append_new(rows,
                              json_pack("{ss? ss? sb}", "left", row->cells[0].for_scripts, "right",
                                        row->cells[1].for_scripts, "same", row->same));
    }
    json_t *reason = json_array();
    add_paragraphs(reason, &diff->lead);
    add_paragraphs(reason, &diff->reason);
    json_t *object = json_pack("{ss ss sb sI so so}", "left", diff->sides[0].title, "right",
                               diff->sides[1].title, "differs", diff->differs, "common",
                               (json_int_t)diff->common, "rows", rows, "reason", reason);
    if (diff->details != NULL) {
        json_object_update(object, diff->details);
    }
    jsontext_add_line(out, object);
}
