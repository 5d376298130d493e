#include "ui/teach/teach.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "ui/lesson/card.h"
#include "ui/lesson/lesson.h"
#include "ui/teach/annotate.h"
#include "ui/teach/quiz.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A step has a deck of cards, which the reader goes through before the next step: on step 0 any
 * problems with the notes, then the step's notes, then predict mode's question. */
typedef struct {
    bool predicting;
    Cursor *cursor; /* made when first needed */
    unsigned asked, right;
    uint32_t scored_to; /* predictions before this position have counted already */

    bool is_author;
    Buf problems;
    Note problem_note;

    uint32_t step; /* whose deck this is; TIMELINE_NEVER to deal it anew */
    NoteRange notes;
    Quiz quiz;
    size_t top; /* which card */
    int page;   /* of the side of it that is up */
    bool revealed;
    int picked;
    bool by_timing;

    Layout layout; /* as last drawn, for the mouse and for turning pages */
    Buf text, corner, hints;
    bool awaits_note; /* the next one was asked for, and the trace has yet to come to it */
} Teach;

static bool find_prediction(Teach *teach, Session *session, uint32_t step, Prediction *prediction) {
    if (!teach->predicting)
        return false;
    if (!teach->cursor)
        teach->cursor = cursor_new(session_timeline(session));
    return quiz_find(session_steps(session), teach->cursor, step, prediction);
}

static void turn_to(Teach *teach, size_t nth) {
    teach->top = nth;
    teach->page = 0;
    teach->revealed = false;
    teach->picked = CARD_NO_CHOICE;
}

static size_t problem_cards(const Teach *teach) {
    return teach->step == 0 && teach->problems.len > 0;
}

static size_t deck_size(const Teach *teach) {
    return problem_cards(teach) + teach->notes.count + (teach->quiz.note.question != NULL);
}

/* Brings the deck up to date with the step, and with notes that were found or written since. */
static void deal(Teach *teach, Session *session) {
    const Notes *notes = session_notes(session);
    if (teach->step != session_step(session)) {
        teach->step = session_step(session);
        quiz_done(&teach->quiz);
        turn_to(teach, 0);
    }
    teach->notes = lesson_notes_at(notes, session_steps(session), teach->step);
    bool author_asks = false;
    for (size_t i = 0; i < teach->notes.count; i++)
        author_asks = author_asks || notes_get(notes, teach->notes.first + i)->question;
    Prediction prediction;
    if (!author_asks && !teach->quiz.note.question &&
        find_prediction(teach, session, teach->step, &prediction))
        quiz_init(&teach->quiz, session_steps(session), teach->step, &prediction);
    if (teach->top >= deck_size(teach))
        turn_to(teach, 0);
}

/* The index of the author's note that is on top, or SIZE_MAX. */
static size_t top_note(const Teach *teach) {
    size_t nth = teach->top - problem_cards(teach);
    return teach->top >= problem_cards(teach) && nth < teach->notes.count ? teach->notes.first + nth
                                                                          : SIZE_MAX;
}

/* Returns whether there is one. */
static bool top_card(Teach *teach, Session *session, Card *card) {
    deal(teach, session);
    if (deck_size(teach) == 0)
        return false;
    *card = (Card){.page = teach->page, .revealed = teach->revealed, .picked = teach->picked};
    const Notes *notes = session_notes(session);
    buf_truncate(&teach->corner, 0);
    if (teach->top < problem_cards(teach)) {
        teach->problem_note.text = teach->problems.data;
        card->note = &teach->problem_note;
        card->heading = _("Some notes need mending");
        card->warning = true;
    } else if (top_note(teach) != SIZE_MAX) {
        card->note = notes_get(notes, top_note(teach));
        card->heading = card->note->chapter ? NULL : notes_chapter(notes, card->note->at + 1);
        buf_truncate(&teach->text, 0);
        notes_add_viewer_text(&teach->text, card->note);
        card->text = buf_text(&teach->text);
        lang_add(&teach->corner, _("note {nth}/{count}"), {"nth", NUMBER(top_note(teach) + 1)},
                 {"count", NUMBER(notes_count(notes))});
        /* Another schedule, host or click may give the lie to what the lesson says. */
        if (!teach->is_author && session_is_varied(session)) {
            card->heading = _("Written for the original run");
            card->warning = true;
        }
    } else {
        card->note = &teach->quiz.note;
        card->heading = _("Predict");
        card->by_timing = teach->by_timing;
        if (teach->asked)
            lang_add(&teach->corner,
                     P_("{count} of {asked} right", "{count} of {asked} right", teach->right),
                     {"count", NUMBER(teach->right)}, {"asked", NUMBER(teach->asked)});
    }
    card->corner = teach->corner.len ? teach->corner.data : NULL;
    return true;
}

static const char *hints_for(Teach *teach, const Card *card, const Session *session, bool goes_on) {
    Buf *hints = &teach->hints;
    buf_truncate(hints, 0);
    const Steps *steps = session_steps(session);
    bool last = teach->step == steps_last(steps) && steps_complete(steps) &&
                teach->top + 1 == deck_size(teach);
    if (goes_on)
        buf_puts(hints, _("→ next page\t← back"));
    else if (card_is_asking(card))
        lang_add(hints, _("1-{last} answer\t→ show the answer\t← back"),
                 {"last", NUMBER(card->note->choice_count)});
    else if (last)
        buf_puts(hints, _("← back\tHome start again"));
    else
        buf_puts(hints, _("→ step\tspace play on\t← back"));
    if (!last)
        buf_printf(hints, "\t%s",
                   card->note == &teach->quiz.note ? _("p stop predicting") : _("] next note"));
    buf_printf(hints, "\t%s",
               session_from_home(session) ? _("? help\tq the list") : _("? help\tq quit"));
    return buf_text(hints);
}

static void configure(void *self, Session *session, const Canvas *canvas, ViewSettings *settings) {
    Teach *teach = self;
    const Notes *notes = session_notes(session);
    lesson_configure(settings, notes);
    Card card;
    bool shown = top_card(teach, session, &card);
    if (shown || teach->predicting || notes_count(notes) > 0)
        settings->layout.caption_rows = card_caption_rows(shown ? &card : NULL, canvas);
    settings->no_spoilers = teach->predicting || (shown && card_is_asking(&card));
    if (shown && settings->focus == PANEL_NONE) {
        Layout layout = layout_compute(canvas->columns, canvas->rows, &settings->layout);
        bool goes_on = card.page + 1 < card_page_count(&card, &layout);
        settings->hints = hints_for(teach, &card, session, goes_on);
    }
}

static void draw(void *self, Session *session, Canvas *canvas, const Layout *layout) {
    Teach *teach = self;
    teach->layout = *layout;
    Card card;
    if (top_card(teach, session, &card))
        card_draw(&card, canvas, layout);
}

static void reveal(Teach *teach, Session *session, const Card *card, int picked) {
    teach->revealed = true;
    teach->page = 0;
    teach->picked = picked;
    if (card->note != &teach->quiz.note)
        return;
    teach->by_timing = quiz_explain(&teach->quiz, session_timeline(session), picked);
    if (teach->quiz.prediction.position < teach->scored_to)
        return;
    teach->scored_to = teach->quiz.prediction.position + 1;
    bool right = picked == card->note->answer;
    teach->asked += right || (picked != CARD_NO_CHOICE && !teach->by_timing);
    teach->right += right;
}

static int choice_of(const Teach *teach, const Card *card, Key key) {
    if (key.code == KEYCODE_CLICK)
        return card_choice_at(card, &teach->layout, key.x, key.y);
    bool is_choice = key.code >= '1' && key.code < '1' + (uint32_t)card->note->choice_count;
    return is_choice ? (int)(key.code - '1') : CARD_NO_CHOICE;
}

/* Going on shows the card's next page, then a question's answer, then the next card, and only then
 * the next step. The key for playing, which a newcomer tries first, gives no answer away. */
static bool take_card_key(Teach *teach, Session *session, const Card *card, Key key) {
    Action action = keys_action(key);
    bool onward = action == ACTION_FORWARD || action == ACTION_PLAY;
    int choice = card_is_asking(card) ? choice_of(teach, card, key) : CARD_NO_CHOICE;
    int pages = card_page_count(card, &teach->layout);
    int page = MIN(card->page, pages - 1); /* the window may have grown */
    if (onward && page + 1 < pages)
        teach->page = page + 1;
    else if (action == ACTION_BACK && page > 0)
        teach->page = page - 1;
    else if (choice != CARD_NO_CHOICE || (action == ACTION_FORWARD && card_is_asking(card)))
        reveal(teach, session, card, choice);
    else if (action == ACTION_PLAY && card_is_asking(card))
        session_tell(session, _("Answer first, or press → to see the answer."));
    else if ((onward || action == ACTION_NEXT_NOTE) && teach->top + 1 < deck_size(teach))
        turn_to(teach, teach->top + 1);
    else if (action == ACTION_BACK && (teach->revealed || teach->top > 0))
        turn_to(teach, teach->revealed ? teach->top : teach->top - 1);
    else
        return false;
    session_play(session, false);
    return true;
}

/* A note is known before the step that shows it is. */
static bool has_step(const Note *note, const Steps *steps) {
    return steps_complete(steps) || steps_get(steps, steps_last(steps)).position > note->at;
}

static void jump(Teach *teach, Session *session, bool forward) {
    deal(teach, session);
    const Notes *notes = session_notes(session);
    const Steps *steps = session_steps(session);
    size_t nth = forward ? teach->notes.first + teach->notes.count : teach->notes.first - 1;
    const Note *note = nth < notes_count(notes) ? notes_get(notes, nth) : NULL;
    bool was_waiting = teach->awaits_note;
    teach->awaits_note = forward && (note ? !has_step(note, steps) : notes_may_grow(notes));
    if (teach->awaits_note) {
        session_await(session);
        return;
    }
    if (note || was_waiting)
        session_go(session, note ? lesson_step_of(note, steps) : session_step(session));
    if (note)
        return;
    if (notes_count(notes) == 0)
        session_tell(session, _("There are no notes so far. Press a to write one on this step."));
    else
        session_tell(session, forward ? _("There is no note after this step.")
                                      : _("There is no note before this step."));
}

static void toggle_predicting(Teach *teach, Session *session) {
    teach->predicting = !teach->predicting;
    quiz_done(&teach->quiz);
    teach->step = TIMELINE_NEVER;
    if (teach->predicting)
        session_tell(session, _("Predict is on: playing stops before each callback and asks you."));
    else if (teach->asked)
        session_tell(session,
                     P_("Predict is off. You had {count} of {asked} right.",
                        "Predict is off. You had {count} of {asked} right.", teach->right),
                     {"count", NUMBER(teach->right)}, {"asked", NUMBER(teach->asked)});
    else
        session_tell(session, _("Predict is off."));
}

/* Returns whether there are more than before. */
static bool update_problems(Teach *teach, const Session *session) {
    size_t known_len = teach->problems.len;
    buf_truncate(&teach->problems, 0);
    if (teach->is_author)
        notes_add_problems(session_notes(session), &teach->problems);
    return teach->problems.len > known_len;
}

static void tell_of_problems(Session *session) {
    if (session_step(session) > 0)
        session_tell(session, _("Some notes need mending: press Home to see which."));
}

static void on_written(void *self, Session *session) {
    Teach *teach = self;
    teach->is_author = true;
    if (update_problems(teach, session))
        tell_of_problems(session);
}

static bool take_key(void *self, Session *session, Key key) {
    Teach *teach = self;
    Card card;
    teach->awaits_note = false;
    if (key.pasted)
        return false;
    if (top_card(teach, session, &card) && take_card_key(teach, session, &card, key))
        return true;
    Action action = keys_action(key);
    if (action == ACTION_PREDICT) {
        toggle_predicting(teach, session);
    } else if (action == ACTION_ANNOTATE) {
        size_t nth = top_note(teach);
        annotate_open(session, nth == SIZE_MAX ? NULL : notes_get(session_notes(session), nth),
                      on_written, teach);
        teach->revealed = false;
    } else if (action == ACTION_NEXT_NOTE || action == ACTION_PREVIOUS_NOTE) {
        jump(teach, session, action == ACTION_NEXT_NOTE);
    } else {
        return false;
    }
    return true;
}

static bool stops_at(void *self, Session *session, uint32_t step) {
    Prediction prediction;
    return lesson_notes_at(session_notes(session), session_steps(session), step).count > 0 ||
           find_prediction(self, session, step, &prediction);
}

static void forget_trace(Teach *teach) {
    if (teach->cursor)
        cursor_free(teach->cursor);
    teach->cursor = NULL;
    teach->step = TIMELINE_NEVER;
    teach->asked = teach->right = teach->scored_to = 0;
    quiz_done(&teach->quiz);
    buf_done(&teach->problems);
}

static void changed(void *self, Session *session, bool anew) {
    Teach *teach = self;
    if (anew)
        forget_trace(teach);
    if (update_problems(teach, session))
        tell_of_problems(session);
    if (teach->awaits_note && !anew)
        jump(teach, session, true);
}

static void release(void *self) {
    Teach *teach = self;
    forget_trace(teach);
    buf_done(&teach->text);
    buf_done(&teach->corner);
    buf_done(&teach->hints);
    free(teach);
}

void teach_attach(Session *session, unsigned flags) {
    static const Mode mode = {configure, draw, take_key, stops_at, changed, release};
    Teach *teach = mem_alloc(1, sizeof *teach);
    teach->predicting = flags & TEACH_PREDICT;
    teach->is_author = !(flags & TEACH_HANDED_OUT);
    teach->layout.too_small = true;
    teach->step = TIMELINE_NEVER;
    session_push(session, &mode, teach);
}
