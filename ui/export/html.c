/* The page's script and style are fixed text. All that comes from the trace is escaped markup, and
 * the frames are numbers, so nothing a script printed can become code. */
#include "ui/export/formats.h"

#include "platform/embedded.h"

#include <inttypes.h>

extern const Embedded export_files[];

static const char *const CONTROLS =
    "<nav>\n"
    "<button id=\"back\" title=\"Left arrow\">&#9664; Back</button>\n"
    "<button id=\"play\" title=\"Space\">Play</button>\n"
    "<button id=\"forward\" title=\"Right arrow\">Step &#9654;</button>\n"
    "<input id=\"position\" type=\"range\" min=\"0\" value=\"0\" aria-label=\"Position\">\n"
    "<output id=\"status\"></output>\n"
    "</nav>\n"
    "<p class=\"keys\"><kbd>space</kbd> play or pause <kbd>&larr;</kbd><kbd>&rarr;</kbd> step "
    "<kbd>[</kbd><kbd>]</kbd> note <kbd>1</kbd>&ndash;<kbd>9</kbd> answer "
    "<kbd>Home</kbd><kbd>End</kbd> <kbd>+</kbd><kbd>&minus;</kbd> speed</p>\n";

static void write_element(FILE *out, const char *tag, const char *text) {
    if (!text)
        return;
    fprintf(out, "<%s>", tag);
    svg_write_text(out, text);
    fprintf(out, "</%s>", tag);
}

/* A note as ordinary text, which doubles as the table of contents. */
static void write_note(FILE *out, const Frame *frame, uint32_t index) {
    const Note *note = frame->note;
    write_element(out, "h2", note->chapter);
    fprintf(out, "<section data-frame=\"%u\" data-answer=\"%d\"><a href=\"#%u\">Step %u</a>", index,
            note->answer, frame->step, frame->step);
    write_element(out, "p", note->question ? note->question : note->text);
    for (int i = 0; i < note->choice_count; i++)
        write_element(out, "button", note->choices[i]);
    if (note->question) {
        fputs("<details><summary>Answer</summary>", out);
        write_element(out, "b", note->choices[note->answer]);
        write_element(out, "p", note->text);
        fputs("</details>", out);
    }
    fputs("</section>\n", out);
}

static const char *kind_of(const Frame *frame) {
    if (frame->note)
        return frame->revealed ? "answer" : "note";
    return frame->moving ? "move" : "step";
}

/* Each frame is [step, milliseconds, kind]. */
static void write_frames(FILE *out, const Film *film) {
    fputs("<script id=\"frames\" type=\"application/json\">[", out);
    for (uint32_t i = 0; i < film->frame_count; i++) {
        const Frame *frame = &film->frames[i];
        uint64_t end_ms = i + 1 < film->frame_count ? frame[1].start_ms : film->duration_ms;
        fprintf(out, "%s[%u,%" PRIu64 ",\"%s\"]", i ? "," : "", frame->step,
                end_ms - frame->start_ms, kind_of(frame));
    }
    fputs("]</script>\n", out);
}

void html_write(FILE *out, const Film *film) {
    fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n",
          out);
    write_element(out, "title", film->title);
    fprintf(out, "\n<style>\n%s</style>\n<main>\n", embedded_find(export_files, "page.css"));
    write_element(out, "h1", film->title);
    svg_write_for_page(out, film);
    fprintf(out, "%s</main>\n<aside>", CONTROLS);
    for (uint32_t i = 0; i < film->frame_count; i++)
        if (film->frames[i].opens_note)
            write_note(out, &film->frames[i], i);
    fputs("</aside>\n", out);
    write_frames(out, film);
    fprintf(out, "<script type=\"module\">\n%s</script>\n</html>\n",
            embedded_find(export_files, "player.js"));
}
