#include "ui/teach/card.h"

#include "base/text.h"

#include <string.h>
#include <sys/param.h>

enum {
    SENTENCE_ROWS = 2,
    ROOMY_ROWS = 30,     /* from this height the step's sentence stays in view above the card */
    MAX_TEXT_COLS = 110, /* longer lines are hard to read */
    DIGIT_COLS = 4,      /* "[1]" and a blank */
    CHOICE_GAP_COLS = 3,
    /* About 200 words a minute, after a moment to notice the card or to think. */
    READING_MS_PER_COL = 50,
    NOTICE_MS = 1200,
    THINKING_MS = 3000,
};

bool card_is_asking(const Card *card) {
    return card->note->question && !card->revealed;
}

static const char *prose(const Card *card) {
    const char *text = card_is_asking(card) ? card->note->question : card->note->text;
    return text ? text : "";
}

static int columns_of(const char *text) {
    return (int)text_width(text, strlen(text));
}

static Rect text_area(Rect area) {
    return (Rect){area.x + 1, area.y + 1, MIN(area.width - 2, MAX_TEXT_COLS), area.height - 1};
}

/* Choices flow like words, in the rows under the question. */
static Rect choice_area(const Card *card, Rect text, int nth) {
    Rect area = {text.x, text.y + canvas_wrap(NULL, text, PLAIN(ROLE_TEXT), prose(card)), 0, 1};
    for (int i = 0; i <= nth; i++) {
        int width = MIN(DIGIT_COLS + columns_of(card->note->choices[i]), text.width);
        area.x += i ? area.width + CHOICE_GAP_COLS : 0;
        area.width = width;
        if (area.x + width > text.x + text.width) {
            area.x = text.x;
            area.y++;
        }
    }
    return area;
}

static int rows_needed(const Card *card, int columns) {
    Rect text = text_area((Rect){.width = columns});
    if (card_is_asking(card))
        return choice_area(card, text, card->note->choice_count - 1).y + 1;
    return text.y + canvas_wrap(NULL, text, PLAIN(ROLE_TEXT), prose(card));
}

int card_caption_rows(const Card *card, const Canvas *canvas) {
    int rows = MAX(card ? rows_needed(card, canvas->columns) : 0, CARD_USUAL_ROWS);
    return rows + (canvas->rows >= ROOMY_ROWS ? SENTENCE_ROWS : 0);
}

static Rect card_area(const Card *card, const Layout *layout) {
    Rect area = layout->caption;
    int bottom = area.y + area.height;
    int rows = rows_needed(card, area.width);
    if (area.height >= MAX(rows, CARD_USUAL_ROWS) + SENTENCE_ROWS)
        area.y += SENTENCE_ROWS;
    area.y = MAX(MIN(area.y, bottom - rows), layout->body.y);
    area.height = bottom - area.y;
    return area;
}

Rect card_frame(Canvas *canvas, Rect area, Role role, const char *heading) {
    canvas_fill(canvas, area, PLAIN(ROLE_TEXT), " ");
    canvas_fill(canvas, (Rect){area.x, area.y, area.width, 1}, PLAIN(role), "━");
    canvas_printf(canvas, area.x + 1, area.y, area.width - 2, LIT(role), " %s ", heading);
    return text_area(area);
}

static Role add_heading(Buf *out, const Card *card) {
    const Note *note = card->note;
    if (!note->question || !card->revealed) {
        const char *name = card->heading ? card->heading : note->chapter;
        buf_puts(out, name ? name : note->question ? "Question" : "Note");
        return card->warning ? ROLE_ERROR : ROLE_ACCENT;
    }
    bool right = card->picked == note->answer;
    bool wrong = !right && card->picked != CARD_NO_CHOICE && !card->by_timing;
    const char *verdict = wrong             ? "✗ Not quite. The answer is"
                          : card->by_timing ? "In this run"
                                            : "Answer";
    buf_printf(out, "%s: %s", right ? "✓ Right" : verdict, note->choices[note->answer]);
    return right ? ROLE_IO : wrong ? ROLE_ERROR : ROLE_ACCENT;
}

void card_draw(const Card *card, Canvas *canvas, const Layout *layout) {
    if (layout->too_small)
        return;
    Rect area = card_area(card, layout);
    Buf heading = {0};
    Role role = add_heading(&heading, card);
    Rect text = card_frame(canvas, area, role, buf_text(&heading));
    int corner_x = card->corner ? area.width - columns_of(card->corner) - 3 : 0;
    if (corner_x > columns_of(buf_text(&heading)) + 3)
        canvas_printf(canvas, area.x + corner_x, area.y, area.width, PLAIN(role), " %s ",
                      card->corner);
    buf_done(&heading);

    canvas_wrap(canvas, text, PLAIN(ROLE_TEXT), prose(card));
    for (int i = 0; card_is_asking(card) && i < card->note->choice_count; i++) {
        Rect choice = choice_area(card, text, i);
        if (!rect_contains(text, choice.x, choice.y))
            break;
        canvas_printf(canvas, choice.x, choice.y, choice.width, BOLD(ROLE_ACCENT), "[%d]", i + 1);
        canvas_text(canvas, choice.x + DIGIT_COLS, choice.y, choice.width - DIGIT_COLS,
                    BOLD(ROLE_TEXT), card->note->choices[i]);
    }
}

int card_choice_at(const Card *card, const Layout *layout, int x, int y) {
    Rect text = text_area(card_area(card, layout));
    for (int i = 0; i < card->note->choice_count; i++)
        if (rect_contains(choice_area(card, text, i), x, y))
            return i;
    return CARD_NO_CHOICE;
}

uint32_t card_reading_ms(const Card *card) {
    int columns = columns_of(prose(card));
    for (int i = 0; card_is_asking(card) && i < card->note->choice_count; i++)
        columns += columns_of(card->note->choices[i]);
    return (card_is_asking(card) ? THINKING_MS : NOTICE_MS) +
           (uint32_t)columns * READING_MS_PER_COL;
}
