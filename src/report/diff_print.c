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
    if (diff->differs) {
        char rule[CELL_COLS + 1] = {0};
        memset(rule, '-', CELL_COLS);
        add_row(out, ' ', diff->sides[0].title, diff->sides[1].title);
        add_row(out, ' ', rule, rule);
        if (diff->common > diff->parting_row) {
            buf_printf(out, "  (%zu more in common)\n", diff->common - diff->parting_row);
        }
        for (size_t i = 0; i < diff->row_count; i++) {
            const DiffRow *row = &diff->rows[i];
            add_row(out, row->same ? ' ' : '>', row->cells[0].text, row->cells[1].text);
        }
        buf_putc(out, '\n');
    }
    answer_add_text(out, &diff->reason);
}

void diff_add_json(Buf *out, const Diff *diff) {
    json_t *rows = json_array();
    for (size_t i = diff->parting_row; i < diff->row_count; i++) {
        const DiffRow *row = &diff->rows[i];
        json_array_append_new(rows, json_pack("{ss? ss? sb}", "left", row->cells[0].text, "right",
                                              row->cells[1].text, "same", row->same));
    }
    json_t *reason = json_array();
    for (size_t i = 0; i < diff->reason.count; i++) {
        if (diff->reason.lines[i].role != ANSWER_BLANK) {
            json_array_append_new(reason, json_string(diff->reason.lines[i].text));
        }
    }
    jsontext_add_line(out, json_pack("{ss ss sb sI so so}", "left", diff->sides[0].title, "right",
                                     diff->sides[1].title, "differs", diff->differs, "common",
                                     (json_int_t)diff->common, "rows", rows, "reason", reason));
}
