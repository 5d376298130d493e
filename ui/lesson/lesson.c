#include "ui/lesson/lesson.h"

#include "base/mem.h"
#include "run/hosts.h"

#include <sys/param.h>

/* A note on the begin event belongs to step 0, whether or not its picture includes that event. */
static uint32_t position_of(const Steps *steps, uint32_t step) {
    return MAX(steps_get(steps, step).position, 1);
}

NoteRange lesson_notes_at(const Notes *notes, const Steps *steps, uint32_t step) {
    size_t first =
        notes_before(notes, step ? position_of(steps, step - 1) : steps_get(steps, 0).event);
    return (NoteRange){first, notes_before(notes, position_of(steps, step)) - first};
}

uint32_t lesson_step_of(const Note *note, const Steps *steps) {
    return note->at ? steps_find(steps, note->at) : 0;
}

PanelSet lesson_panels(const Notes *notes) {
    static const struct {
        NotesPanel asked;
        PanelId panel;
    } rows[] = {
        {NOTES_PANEL_STACK, PANEL_STACK},
        {NOTES_PANEL_HEAP, PANEL_VARIABLES},
        {NOTES_PANEL_APIS, PANEL_APIS},
        {NOTES_PANEL_MACROTASKS, PANEL_MACROTASKS},
        {NOTES_PANEL_MICROTASKS, PANEL_MICROTASKS},
        {NOTES_PANEL_RING, PANEL_RING},
        {NOTES_PANEL_PAGE, PANEL_PAGE},
        {NOTES_PANEL_PROMISES, PANEL_PROMISES},
    };
    PanelSet panels = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (notes_header(notes)->panels & rows[i].asked)
            panels |= PANEL_BIT(rows[i].panel) | PANEL_BIT(PANEL_SOURCE) | PANEL_BIT(PANEL_CONSOLE);
    return panels;
}

void lesson_configure(ViewSettings *settings, const Notes *notes) {
    settings->layout.panels = lesson_panels(notes);
    if (notes_header(notes)->title)
        settings->title = notes_header(notes)->title;
}

void lesson_apply_header(RunOptions *options, const NotesHeader *header) {
    if (header->tasks_only && options->detail == DETAIL_FULL)
        options->detail = DETAIL_TASKS;
    bool may_move = options->host == HOST_BUILTIN && options->moves_to & HOST_BIT(HOST_NODE);
    if (header->node && !header->browser && may_move)
        hosts_use(options, HOST_NODE);
    if (!header->browser || options->host == HOST_NODE)
        return;
    options->host = HOST_BROWSER;
    if (!options->clicks[0])
        options->clicks = (const char *const *)header->clicks;
}
