#include "ui/lesson/card.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    SENTENCE_ROWS = 2,
    ROOMY_ROWS = 30,     /* from this height the step's sentence stays in view above the card */
    MAX_TEXT_COLS = 110, /* longer lines are hard to read */
    DIGIT_COLS = 4,      /* "[1]" and a blank */
    CHOICE_GAP_COLS = 3,
    MAX_CHOICES_ROWS = 14, /* shared among them, so that all fit the smallest screen */
    MAX_ANSWER_COLS = 36,  /* a longer answer may be cut in the heading, so it has its number */
    /* About 200 words a minute, after a moment to notice the card or to think. */
    READING_MS_PER_COL = 50,
    NOTICE_MS = 1200,
    THINKING_MS = 3000,
};

bool card_is_asking(const Card *card) {
    return card->note->question && !card->revealed;
}

static const char *prose(const Card *card) {
    const char *text = card->text ? card->text : card->note->text;
    if (card_is_asking(card))
        return card->note->question;
    return text ? text : "";
}

static int columns_of(const char *text) {
    return (int)text_width(text, strlen(text));
}

static int rows_of(const char *text, int width) {
    return canvas_wrap(NULL, (Rect){.width = width}, PLAIN(ROLE_TEXT), text);
}

static Rect text_area(Rect area) {
    return (Rect){area.x + 1, area.y + 1, MIN(area.width - 2, MAX_TEXT_COLS), area.height - 1};
}

/* Choices flow like words from the top of `room`. One that is wider than a row is wrapped. */
static Rect choice_area(const Card *card, Rect room, int nth) {
    Rect area = {room.x, room.y, 0, 0};
    for (int i = 0; i <= nth; i++) {
        const char *choice = card->note->choices[i];
        area.x += i ? area.width + CHOICE_GAP_COLS : 0;
        area.width = MIN(DIGIT_COLS + columns_of(choice), room.width);
        if (area.x + area.width > room.x + room.width) {
            area.x = room.x;
            area.y += area.height;
        }
        area.height = MAX(MIN(rows_of(choice, area.width - DIGIT_COLS),
                              MAX_CHOICES_ROWS / card->note->choice_count),
                          1);
    }
    return area;
}

static int choice_rows(const Card *card, int width) {
    if (!card_is_asking(card))
        return 0;
    Rect last = choice_area(card, (Rect){.width = width}, card->note->choice_count - 1);
    return last.y + last.height;
}

static int rows_needed(const Card *card, int columns) {
    Rect text = text_area((Rect){.width = columns});
    return text.y + rows_of(prose(card), text.width) + choice_rows(card, text.width);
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

/* The part of a card that is on show. A question's choices are on each of its pages. */
typedef struct {
    Rect area, prose, choices;
    int nth, count;
    const char *text; /* its share of the prose */
    size_t text_len;
} Page;

static Page page_of(const Card *card, const Layout *layout) {
    Page page = {.area = card_area(card, layout)};
    Rect text = text_area(page.area);
    int all_rows = rows_of(prose(card), text.width);
    int rows = MAX(MIN(all_rows, text.height - choice_rows(card, text.width)), 1);
    page.prose = (Rect){text.x, text.y, text.width, rows};
    page.choices = (Rect){text.x, text.y + rows, text.width, text.height - rows};
    page.count = MAX(howmany(all_rows, rows), 1);
    page.nth = MIN(card->page, page.count - 1);
    page.text = canvas_wrap_skip(prose(card), text.width, page.nth * rows);
    page.text_len = (size_t)(canvas_wrap_skip(page.text, text.width, rows) - page.text);
    page.text_len -= page.text_len > 0 && page.text[page.text_len - 1] == ' ';
    return page;
}

int card_page_count(const Card *card, const Layout *layout) {
    return layout->too_small ? 1 : page_of(card, layout).count;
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
        buf_puts(out, name ? name : note->question ? _("Question") : _("Note"));
        return card->warning ? ROLE_ERROR : ROLE_ACCENT;
    }
    bool right = card->picked == note->answer;
    bool wrong = !right && card->picked != CARD_NO_CHOICE && !card->by_timing;
    const char *verdict = right             ? _("✓ Right: {answer}")
                          : wrong           ? _("✗ Not quite. The answer is: {answer}")
                          : card->by_timing ? _("In this run: {answer}")
                                            : _("Answer: {answer}");
    Buf answer = {0};
    if (columns_of(note->choices[note->answer]) > MAX_ANSWER_COLS)
        buf_printf(&answer, "[%d] ", note->answer + 1);
    buf_puts(&answer, note->choices[note->answer]);
    lang_add(out, verdict, {"answer", buf_text(&answer)});
    buf_done(&answer);
    return right ? ROLE_IO : wrong ? ROLE_ERROR : ROLE_ACCENT;
}

static void draw_heading(const Card *card, Canvas *canvas, const Page *page) {
    Rect area = page->area;
    Buf heading = {0};
    Role role = add_heading(&heading, card);
    if (page->count > 1) {
        char *name = buf_take(&heading);
        lang_add(&heading, _("{heading} (page {page} of {pages})"), {"heading", name},
                 {"page", NUMBER(page->nth + 1)}, {"pages", NUMBER(page->count)});
        free(name);
    }
    card_frame(canvas, area, role, buf_text(&heading));
    int corner_x = card->corner ? area.width - columns_of(card->corner) - 3 : 0;
    if (corner_x > columns_of(buf_text(&heading)) + 3)
        canvas_printf(canvas, area.x + corner_x, area.y, area.width, PLAIN(role), " %s ",
                      card->corner);
    buf_done(&heading);
}

void card_draw(const Card *card, Canvas *canvas, const Layout *layout) {
    if (layout->too_small)
        return;
    Page page = page_of(card, layout);
    draw_heading(card, canvas, &page);
    char *text = mem_dup(page.text, page.text_len);
    canvas_wrap(canvas, page.prose, PLAIN(ROLE_TEXT), text);
    free(text);
    for (int i = 0; card_is_asking(card) && i < card->note->choice_count; i++) {
        Rect choice = choice_area(card, page.choices, i);
        int rows = MIN(choice.height, page.choices.y + page.choices.height - choice.y);
        if (rows <= 0)
            break;
        canvas_printf(canvas, choice.x, choice.y, choice.width, BOLD(ROLE_ACCENT), "[%d]", i + 1);
        canvas_wrap(canvas,
                    (Rect){choice.x + DIGIT_COLS, choice.y, choice.width - DIGIT_COLS, rows},
                    BOLD(ROLE_TEXT), card->note->choices[i]);
    }
}

int card_choice_at(const Card *card, const Layout *layout, int x, int y) {
    Rect room = page_of(card, layout).choices;
    for (int i = 0; i < card->note->choice_count; i++)
        if (rect_contains(choice_area(card, room, i), x, y))
            return i;
    return CARD_NO_CHOICE;
}

uint32_t card_reading_ms(const Card *card, const Layout *layout) {
    Page page = page_of(card, layout);
    bool deciding = card_is_asking(card) && page.nth + 1 == page.count;
    int columns = (int)text_width(page.text, page.text_len);
    for (int i = 0; deciding && i < card->note->choice_count; i++)
        columns += columns_of(card->note->choices[i]);
    return (deciding ? THINKING_MS : NOTICE_MS) + (uint32_t)columns * READING_MS_PER_COL;
}
