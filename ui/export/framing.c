#include "ui/export/framing.h"

#include "base/text.h"
#include "ui/lesson/lesson.h"
#include "ui/scene/scene.h"

#include <string.h>

enum {
    /* What the heading of a phone has room for. A longer path loses its first folders. */
    PATH_COLS = 20
};

char *framing_title(const Timeline *timeline, const Notes *notes, const ExportOptions *options) {
    Buf safe = {0};
    if (options->part) {
        TimelineText name = timeline_part(timeline, options->part)->name;
        text_add_safe(&safe, name.text, name.len);
        return buf_take(&safe);
    }
    const char *title = notes_header(notes)->title ? notes_header(notes)->title : options->process;
    const TraceEvent *begin = timeline_begin(timeline);
    if (!title && begin && begin->site.file)
        title = scene_path_end(timeline_string(timeline, begin->site.file), PATH_COLS);
    if (!title)
        title = "loopscope";
    text_add_safe(&safe, title, strlen(title));
    return buf_take(&safe);
}

ViewSettings framing_settings(const Steps *steps, const Notes *notes, const ExportOptions *options,
                              uint32_t step) {
    ViewSettings settings = {.notes = notes,
                             .process = options->process,
                             .is_terminal = options->is_terminal,
                             .layout.no_hints = true};
    lesson_configure(&settings, notes);
    NoteRange range = lesson_notes_at(notes, steps, step);
    for (size_t i = 0; i < range.count; i++)
        settings.no_spoilers |= notes_get(notes, range.first + i)->question != NULL;
    return settings;
}
