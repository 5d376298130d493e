#include "ui/teach/annotate.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "ui/input/editor.h"
#include "ui/lesson/card.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    EDITOR_ROWS = 9 /* a heading, a question with four choices and its answer, and the syntax */
};

typedef struct {
    uint32_t at; /* the note's event; TIMELINE_NEVER for that of the current step */
    char *original;
    Editor editor;
    Buf mistake;
    bool asked_to_discard;
    AnnotateDone *done;
    void *context;
} Annotate;

static void configure(void *self, Session *session, const Canvas *canvas, ViewSettings *settings) {
    (void)session;
    (void)canvas;
    const Annotate *annotate = self;
    settings->hints = annotate->asked_to_discard
                          ? _("Esc again discards what you typed\tCtrl-D keeps it")
                          : _("Ctrl-D done\tEsc cancel\tCtrl-X clear (an empty note is removed)");
}

static void draw(void *self, Session *session, Canvas *canvas, const Layout *layout) {
    Annotate *annotate = self;
    if (layout->too_small)
        return;
    Rect area = layout->caption;
    int rows = MAX(area.height, EDITOR_ROWS);
    area = (Rect){area.x, area.y + area.height - rows, area.width, rows};
    Buf heading = {0};
    lang_add(&heading, _("Note on step {step}"), {"step", NUMBER(session_step(session))});
    Rect text = card_frame(canvas, area, ROLE_ACCENT, buf_text(&heading));
    buf_done(&heading);

    text.height--;
    editor_draw(&annotate->editor, canvas, text, (EditorLook){.focused = true});
    if (annotate->mistake.len)
        canvas_text(canvas, text.x, text.y + text.height, text.width, BOLD(ROLE_ERROR),
                    annotate->mistake.data);
    else
        canvas_text(
            canvas, text.x, text.y + text.height, text.width, PLAIN(ROLE_MUTED),
            /* Translators: "title:" and the signs are syntax, and stay. */
            _("A line may start with:  title:  # chapter  ? question  [ ] wrong  [x] right"));
}

static bool is_changed(const Annotate *annotate) {
    return strcmp(buf_text(&annotate->editor.text), annotate->original) != 0;
}

static uint32_t event_of(const Annotate *annotate, const Session *session) {
    uint32_t step = session_step(session);
    if (annotate->at != TIMELINE_NEVER)
        return annotate->at;
    return steps_get(session_steps(session), step).event;
}

static void finish(Annotate *annotate, Session *session) {
    if (is_changed(annotate)) {
        if (timeline_count(session_timeline(session)) == 0)
            buf_puts(&annotate->mistake, _("the script has not started yet"));
        if (annotate->mistake.len ||
            notes_write(session_notes(session), session_timeline(session),
                        event_of(annotate, session), buf_text(&annotate->editor.text),
                        &annotate->mistake) != 0)
            return;
        session_mark_unsaved(session);
        Buf keys = {0};
        keys_add_names(&keys, ACTION_SAVE);
        /* A note is tied to an event, and this step lies between two. */
        if (trace_type_is_aside(steps_event(session_steps(session), session_step(session)).type))
            session_go(session, steps_find(session_steps(session), event_of(annotate, session)));
        session_tell(session, _("Notes travel in a recording: {key} saves one."),
                     {"key", buf_text(&keys)});
        buf_done(&keys);
        annotate->done(annotate->context, session);
    }
    session_remove(session, annotate);
}

static bool take_key(void *self, Session *session, Key key) {
    Annotate *annotate = self;
    bool escape = key.code == KEYCODE_ESCAPE && !key.pasted;
    bool discard = escape && (annotate->asked_to_discard || !is_changed(annotate));
    annotate->asked_to_discard = escape;
    buf_truncate(&annotate->mistake, 0);
    if (discard)
        session_remove(session, annotate);
    else if (key.code == KEYCODE_CTRL('d') && !key.pasted)
        finish(annotate, session);
    else if (editor_key(&annotate->editor, key) && annotate->editor.overflowed)
        lang_add(&annotate->mistake,
                 _("A note holds {most} KiB at most, and the rest was left out."),
                 {"most", NUMBER(EDITOR_MAX_BYTES / 1024)});
    return true;
}

/* The script ran again under the editor: the text stays, for whichever step is shown now. */
static void changed(void *self, Session *session, bool anew) {
    (void)session;
    if (anew)
        ((Annotate *)self)->at = TIMELINE_NEVER;
}

static void release(void *self) {
    Annotate *annotate = self;
    editor_done(&annotate->editor);
    buf_done(&annotate->mistake);
    free(annotate->original);
    free(annotate);
}

void annotate_open(Session *session, const Note *note, AnnotateDone *done, void *context) {
    static const Mode mode = {
        .configure = configure, .draw = draw, .key = take_key, .changed = changed, .free = release};
    Annotate *annotate = mem_alloc(1, sizeof *annotate);
    annotate->done = done;
    annotate->context = context;
    annotate->at = note ? note->at : TIMELINE_NEVER;
    annotate->original = mem_strdup(note ? note->written : "");
    editor_set(&annotate->editor, annotate->original);
    session_go(session, session_step(session));
    session_push(session, &mode, annotate);
}
