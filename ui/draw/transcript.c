#include "ui/draw/transcript.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>

void transcript_add(Transcript *transcript, Piece piece, const char *text, size_t len) {
    for (; !transcript->verbatim && len && *text == ' '; text++, len--, piece.area.width--)
        piece.area.x++;
    for (; !transcript->verbatim && len && text[len - 1] == ' '; len--)
        piece.area.width--;
    if (!len && piece.kind != PIECE_BAR)
        return;
    piece.text_at = transcript->texts.len;
    text_add_safe(&transcript->texts, text, len);
    buf_putc(&transcript->texts, '\0');
    transcript->pieces =
        mem_reserve(transcript->pieces, &transcript->capacity, transcript->count + 1, sizeof piece);
    transcript->pieces[transcript->count++] = piece;
}

const char *transcript_text(const Transcript *transcript, const Piece *piece) {
    return transcript->texts.data + piece->text_at;
}

static int by_place(const Piece *a, const Piece *b) {
    return a->area.y != b->area.y ? a->area.y - b->area.y : a->area.x - b->area.x;
}

static int by_place_then_time(const void *left, const void *right) {
    const Piece *a = left;
    const Piece *b = right;
    return by_place(a, b) ? by_place(a, b) : (a->text_at > b->text_at) - (a->text_at < b->text_at);
}

void transcript_sort(Transcript *transcript) {
    Piece *pieces = transcript->pieces;
    if (transcript->count > 1)
        qsort(pieces, transcript->count, sizeof *pieces, by_place_then_time);
    size_t kept = 0;
    for (size_t i = 0; i < transcript->count; i++)
        if (i + 1 == transcript->count || by_place(&pieces[i], &pieces[i + 1]))
            pieces[kept++] = pieces[i];
    transcript->count = kept;
}

void transcript_clear(Transcript *transcript) {
    transcript->count = 0;
    buf_truncate(&transcript->texts, 0);
}

void transcript_done(Transcript *transcript) {
    free(transcript->pieces);
    buf_done(&transcript->texts);
    *transcript = (Transcript){0};
}
