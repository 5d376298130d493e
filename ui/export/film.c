#include "ui/export/film.h"

#include "base/mem.h"
#include "ui/export/framing.h"
#include "ui/lesson/card.h"
#include "ui/lesson/lesson.h"
#include "ui/view/view.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

enum {
    MOTION_FRAME_MS = 70, /* enough to read as movement; each frame costs bytes */
    MAX_MOTION_FRAMES = 12,
    LAST_FRAME_MS = 2500, /* a pause before an animation starts again */
};

/* A run of one of these is a single span. */
static const wchar_t RULES[] = L"─━╌═█░";

typedef struct {
    Film *film;
    size_t frame_capacity, span_capacity;
    const Steps *steps;
    const Notes *notes;
    const ExportOptions *options;
    View *view;
    Canvas canvas;
    size_t *latest; /* for each cell, 1 + the index of the last span that started there */
    Buf text;
} Camera;

static bool is_blank(const Cell *cell) {
    return cell->code == ' ' && !cell->marks[0] &&
           !(cell->style.flags & (STYLE_REVERSE | STYLE_UNDERLINE));
}

static SpanKind kind_of(const Cell *cell) {
    if (is_blank(cell))
        return SPAN_BLANK;
    return cell->code <= '~' && !cell->marks[0] ? SPAN_ASCII : SPAN_GLYPH;
}

static bool same_style(Style a, Style b) {
    return a.role == b.role && a.flags == b.flags;
}

static bool joins(const Cell *first, const Cell *cell) {
    if (kind_of(first) != kind_of(cell))
        return false;
    if (is_blank(first))
        return true;
    bool rule = first->code == cell->code && !first->marks[0] && !cell->marks[0] &&
                wcschr(RULES, (wchar_t)cell->code);
    return same_style(first->style, cell->style) && (kind_of(cell) == SPAN_ASCII || rule);
}

/* The span that starts at a cell, with its text in the camera's buffer. */
static Span span_at(Camera *camera, int x, int y) {
    const Canvas *canvas = &camera->canvas;
    const Cell *first = canvas_cell(canvas, x, y);
    int end = x + first->width_cols;
    for (; end < canvas->columns; end++) {
        const Cell *cell = canvas_cell(canvas, end, y);
        bool between_words = kind_of(first) == SPAN_ASCII && is_blank(cell) &&
                             !(first->style.flags & (STYLE_REVERSE | STYLE_UNDERLINE)) &&
                             joins(first, canvas_cell(canvas, end + 1, y));
        if (!between_words && !joins(first, cell))
            break;
    }
    buf_truncate(&camera->text, 0);
    for (int at = x; at < end; at++)
        canvas_add_cell_text(&camera->text, canvas_cell(canvas, at, y));
    return (Span){.x = x,
                  .y = y,
                  .width_cols = end - x,
                  .kind = kind_of(first),
                  .style = is_blank(first) ? PLAIN(ROLE_TEXT) : first->style};
}

/* Lets the span that was here stay for one more frame if it is the same, or else starts a new one.
 */
static void keep_span(Camera *camera, Span span) {
    Film *film = camera->film;
    size_t *latest = &camera->latest[(size_t)span.y * (size_t)film->columns + (size_t)span.x];
    Span *old = *latest ? &film->spans[*latest - 1] : NULL;
    if (old && old->to == film->frame_count && same_style(old->style, span.style) &&
        strcmp(old->text, buf_text(&camera->text)) == 0) {
        old->to++;
        return;
    }
    span.from = film->frame_count;
    span.to = span.from + 1;
    span.text = mem_strdup(buf_text(&camera->text));
    film->spans =
        mem_reserve(film->spans, &camera->span_capacity, film->span_count + 1, sizeof span);
    film->spans[film->span_count++] = span;
    *latest = film->span_count;
}

static const Layout *draw(Camera *camera, uint32_t step, double motion, const Card *card) {
    ViewSettings settings = framing_settings(camera->steps, camera->notes, camera->options, step);
    settings.motion = motion;
    canvas_reset(&camera->canvas, camera->film->columns, camera->film->rows);
    if (notes_count(camera->notes) > 0)
        settings.layout.caption_rows = card_caption_rows(card, &camera->canvas);
    const ViewMap *map = view_draw(camera->view, &camera->canvas, step, &settings);
    if (card)
        card_draw(card, &camera->canvas, &map->layout);
    if (camera->options->ascii)
        canvas_make_ascii(&camera->canvas);
    return &map->layout;
}

/* Adds what is on the canvas as a frame. */
static void expose(Camera *camera, const char *chapter, uint32_t duration_ms) {
    Film *film = camera->film;
    for (int y = 0; y < film->rows; y++) {
        for (int x = 0; x < film->columns;) {
            Span span = span_at(camera, x, y);
            keep_span(camera, span);
            x += span.width_cols;
        }
    }
    Frame frame = {film->duration_ms, chapter};
    film->duration_ms += MAX(duration_ms, 1);
    film->frames =
        mem_reserve(film->frames, &camera->frame_capacity, film->frame_count + 1, sizeof frame);
    film->frames[film->frame_count++] = frame;
}

static uint32_t at_speed(const Camera *camera, uint32_t normal_ms) {
    return (uint32_t)MIN(normal_ms / camera->options->speed, UINT32_MAX);
}

/* Returns the time that it took. */
static uint32_t shoot_motion(Camera *camera, uint32_t step) {
    uint32_t motion_ms = at_speed(camera, steps_motion_ms(camera->steps, step));
    uint32_t count = MIN(motion_ms / MOTION_FRAME_MS, MAX_MOTION_FRAMES);
    for (uint32_t i = 0; i < count; i++) {
        draw(camera, step, 1 - (double)i / count, NULL);
        expose(camera, NULL, motion_ms / count);
    }
    return count ? motion_ms : 0;
}

/* Speed does not apply here: people read no faster for it. */
static void shoot_pages(Camera *camera, uint32_t step, Card card) {
    for (int count = 1; card.page < count; card.page++) {
        const Layout *layout = draw(camera, step, 0, &card);
        bool opens_note = !card.revealed && card.page == 0;
        expose(camera, opens_note ? card.note->chapter : NULL, card_reading_ms(&card, layout));
        count = camera->options->still ? 1 : card_page_count(&card, layout);
    }
}

static void shoot_note(Camera *camera, uint32_t step, const Note *note) {
    Card card = {.note = note, .picked = CARD_NO_CHOICE};
    card.heading = note->chapter ? NULL : notes_chapter(camera->notes, note->at + 1);
    shoot_pages(camera, step, card);
    card.revealed = true;
    if (note->question && !camera->options->still)
        shoot_pages(camera, step, card);
}

static void shoot_step(Camera *camera, uint32_t step) {
    const ExportOptions *options = camera->options;
    uint32_t spent_ms = step > options->from_step ? shoot_motion(camera, step) : 0;
    NoteRange range = lesson_notes_at(camera->notes, camera->steps, step);
    for (size_t i = 0; i < range.count && (i == 0 || !options->still); i++)
        shoot_note(camera, step, notes_get(camera->notes, range.first + i));
    if (range.count > 0)
        return;
    uint32_t duration_ms = at_speed(camera, steps_duration_ms(camera->steps, step));
    draw(camera, step, 0, NULL);
    expose(camera, NULL, duration_ms - MIN(spent_ms, duration_ms));
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_lifetime(const void *left, const void *right) {
    const Span *a = left;
    const Span *b = right;
    if (a->from != b->from)
        return compare(a->from, b->from);
    if (a->to != b->to)
        return compare(a->to, b->to);
    return a->y != b->y ? compare(a->y, b->y) : compare(a->x, b->x);
}

void film_shoot(Film *film, const Steps *steps, const Notes *notes, const ExportOptions *options) {
    *film = (Film){.columns = options->columns, .rows = options->rows};
    film->title = framing_title(steps_timeline(steps), notes, options);
    Camera camera = {.film = film, .steps = steps, .notes = notes, .options = options};
    camera.view = view_new(steps);
    camera.latest = mem_alloc((size_t)film->columns * (size_t)film->rows, sizeof(size_t));
    for (uint32_t step = options->from_step; step <= options->to_step; step++)
        shoot_step(&camera, step);
    film->duration_ms += LAST_FRAME_MS;
    qsort(film->spans, film->span_count, sizeof(Span), by_lifetime);
    free(camera.latest);
    buf_done(&camera.text);
    canvas_done(&camera.canvas);
    view_free(camera.view);
}

void film_done(Film *film) {
    for (size_t i = 0; i < film->span_count; i++)
        free(film->spans[i].text);
    free(film->spans);
    free(film->frames);
    free(film->title);
}
