#include "ui/export/story.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"
#include "narrate/narrate.h"
#include "ui/export/framing.h"
#include "ui/export/readout.h"
#include "ui/lesson/lesson.h"
#include "ui/panels/panels.h"
#include "ui/view/view.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* About what the card holds on a phone. A fact that is longer has its labels cut. */
    SENTENCE_COLS = 200,
    MAX_ERROR_BYTES = 8000,
};

/* The page fills in the slots. */
static const struct {
    const char *key, *text;
} WORDS[] = {
    {"play", NC_("page", "Play")},
    {"pause", NC_("page", "Pause")},
    {"back", NC_("page", "Back")},
    /* Translators: on a narrow button. */
    {"next", NC_("page", "Next")},
    {"nextNote", NC_("page", "Next note")},
    {"previousNote", NC_("page", "Previous note")},
    {"again", NC_("page", "Start again")},
    {"speed", NC_("page", "Speed")},
    {"controls", NC_("page", "Controls")},
    {"contents", NC_("page", "Contents")},
    {"close", NC_("page", "Close")},
    {"position", NC_("page", "Position")},
    {"keys", NC_("page", "Keys")},
    /* Translators: the names of keys. */
    {"spaceKey", NC_("page key", "Space")},
    {"homeKey", NC_("page key", "Home")},
    {"endKey", NC_("page key", "End")},
    {"start", NC_("page", "The start")},
    {"end", NC_("page", "The end")},
    {"choose", NC_("page", "Choose an answer")},
    {"playKeys", NC_("page", "Play or pause")},
    {"stepKeys", NC_("page", "A step back or on")},
    {"noteKeys", NC_("page", "The previous or the next note")},
    {"edgeKeys", NC_("page", "Start again, or go to the end")},
    {"step", NC_("page", "Step {step}")},
    {"stepOf", NC_("page", "step {step}/{last}")},
    {"explanation", NC_("page", "What happens")},
    {"note", NC_("page", "Note")},
    {"question", NC_("page", "Question")},
    {"answer", NC_("page", "Here is the answer.")},
    {"right", NC_("page", "Right.")},
    {"wrong", NC_("page", "Not quite.")},
    {"rightChoice", NC_("page", "{choice}: the right answer")},
    {"wrongChoice", NC_("page", "{choice}: your answer, which is wrong")},
    {"score", N_("Right at the first try: {right} of {all}.")},
    {"copySource", NC_("page", "Copy the code")},
    {"copyConsole", NC_("page", "Copy the output")},
    {"copied", NC_("page", "Copied")},
    {"notCopied", N_("The browser did not allow that. The text is selected, for you to copy.")},
    {"noSuchStep", N_("This page has no step {step}. Its steps go from {first} to {last}.")},
};

static json_t *words_new(void) {
    json_t *words = mem_check(json_object());
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        json_object_set_new(words, WORDS[i].key, json_string(_(WORDS[i].text)));
    return words;
}

/* NULL for NULL. */
static json_t *safe_string(const char *text, size_t len) {
    if (!text)
        return NULL;
    Buf safe = {0};
    text_add_safe_lines(&safe, text, len);
    json_t *string = json_string(buf_text(&safe));
    buf_done(&safe);
    return string;
}

static json_t *prose(const char *text) {
    return safe_string(text, text ? strlen(text) : 0);
}

static json_t *note_new(const Notes *notes, const Note *note) {
    json_t *entry = json_pack("{so*so*so*so*}", "chapter", prose(note->chapter), "within",
                              prose(note->chapter ? NULL : notes_chapter(notes, note->at + 1)),
                              "text", prose(note->text), "question", prose(note->question));
    if (!note->question)
        return entry;
    json_t *choices = mem_check(json_array());
    for (int i = 0; i < note->choice_count; i++)
        json_array_append_new(choices, prose(note->choices[i]));
    json_object_set_new(entry, "choices", choices);
    json_object_set_new(entry, "answer", json_integer(note->answer));
    return entry;
}

static void add_notes(json_t *step, const Notes *notes, const Scene *scene) {
    NoteRange range = lesson_notes_at(notes, scene->steps, scene->number);
    if (!range.count)
        return;
    json_t *list = mem_check(json_array());
    for (size_t i = 0; i < range.count; i++)
        json_array_append_new(list, note_new(notes, notes_get(notes, range.first + i)));
    json_object_set_new(step, "notes", list);
}

/* Moves `text`, unless it is empty, to the end of `pieces`. */
static void add_piece(Tables *tables, json_t *pieces, Buf *text, Style style) {
    if (text->len)
        json_array_append_new(pieces, tables_text(tables, text->data, style));
    buf_truncate(text, 0);
}

static json_t *sentences_new(Tables *tables, Scene *scene) {
    json_t *pieces = mem_check(json_array());
    if (scene->settings->is_terminal && scene->step.type != TRACE_FINISH)
        return pieces;
    Buf text = {0};
    narrate_add_fact_within(&text, scene->steps, scene->number, SENTENCE_COLS);
    add_piece(tables, pieces, &text,
              BOLD(scene->step.type == TRACE_ERROR ? ROLE_ERROR : ROLE_TEXT));
    if (!scene->settings->no_spoilers)
        narrate_add_rule(&text, scene->steps, scene->number, scene->state);
    add_piece(tables, pieces, &text, PLAIN(ROLE_TEXT));
    narrate_add_gloss(&text, scene->steps, scene->number);
    add_piece(tables, pieces, &text, PLAIN(ROLE_MUTED));
    buf_done(&text);
    return pieces;
}

static json_t *step_new(Tables *tables, Scene *scene) {
    Buf run = {0};
    bool is_holding = panel_status_add_run(&run, scene);
    json_t *step = json_pack(
        "{sIsIsososo}", "ms", (json_int_t)steps_duration_ms(scene->steps, scene->number), "moves",
        (json_int_t)steps_motion_ms(scene->steps, scene->number), "time",
        tables_text(tables, scene_time(scene, scene->time_us), PLAIN(ROLE_TEXT)), "run",
        tables_text(tables, buf_text(&run), is_holding ? BOLD(ROLE_ACCENT) : PLAIN(ROLE_MUTED)),
        "says", sentences_new(tables, scene));
    buf_done(&run);
    TimelineText error;
    const char *title = view_find_error(scene, &error);
    if (title)
        json_object_set_new(step, "error",
                            json_pack("[so]", title,
                                      safe_string(error.len ? error.text : "",
                                                  MIN(error.len, (size_t)MAX_ERROR_BYTES))));
    add_notes(step, scene->settings->notes, scene);
    return step;
}

static PanelSet panels_of(const Scene *scene) {
    if (scene->settings->is_terminal)
        return PANEL_BIT(PANEL_CONSOLE);
    PanelSet asked = scene->settings->layout.panels;
    return asked ? asked : ~scene->needs->idle;
}

/* What the page lacks of the run, or NULL. */
static json_t *shortfall_new(const Steps *steps, const ExportOptions *options) {
    Buf text = {0};
    if (options->from_step > 0 || options->to_step < steps_last(steps))
        lang_add(&text,
                 _("This page has only steps {first} to {last}. The run ends at step {end}."),
                 {"first", NUMBER(options->from_step)}, {"last", NUMBER(options->to_step)},
                 {"end", NUMBER(steps_last(steps))});
    const TraceEvent *finish = timeline_finish(steps_timeline(steps));
    if (trace_finish_is_cut(finish) || finish->limit || finish->reason == REASON_STOPPED) {
        buf_puts(&text, text.len ? lang_space() : "");
        buf_puts(&text, _("The run was cut off before the program had finished."));
    }
    json_t *string = prose(text.data);
    buf_done(&text);
    return string;
}

json_t *story_new(const Steps *steps, const Notes *notes, const ExportOptions *options) {
    View *view = view_new(steps);
    Tables tables;
    tables_init(&tables);
    Readout *readout = readout_new(&tables);
    json_t *list = mem_check(json_array());
    for (uint32_t step = options->from_step; step <= options->to_step; step++) {
        ViewSettings settings = framing_settings(steps, notes, options, step);
        Scene *scene = view_scene(view, readout_canvas(readout), step, &settings);
        json_t *entry = step_new(&tables, scene);
        readout_add_step(readout, scene, panels_of(scene), entry);
        json_array_append_new(list, entry);
    }
    char *title = framing_title(steps_timeline(steps), notes, options);
    json_t *story = mem_check(json_pack("{sssosssfsIso*so}", "title", title, "words", words_new(),
                                        "space", lang_space(), "speed", options->speed, "first",
                                        (json_int_t)options->from_step, "shortfall",
                                        shortfall_new(steps, options), "steps", list));
    readout_finish(readout, story);
    tables_finish(&tables, story);
    free(title);
    view_free(view);
    return story;
}
