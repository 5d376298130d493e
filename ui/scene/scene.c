#include "ui/scene/scene.h"

#include "base/mem.h"
#include "base/text.h"
#include "ui/draw/transcript.h"
#include "words/label.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* A longer list goes by what its entries said of themselves when they were queued, so that it
     * need not be walked. That can only differ for a task which is named later. */
    MAX_ENTRIES_COUNTED = 1024,
    SCROLL_MARGIN = 2,
};

const char *scene_label(Scene *scene, TraceTask task) {
    buf_truncate(&scene->text, 0);
    label_add_task(&scene->text, scene->timeline, task, steps_horizon(scene->step));
    return buf_text(&scene->text);
}

int scene_label_cols(Scene *scene, TraceTask task) {
    const char *label = scene_label(scene, task);
    return (int)text_width(label, strlen(label));
}

const char *scene_duration(Scene *scene, int64_t duration_us) {
    buf_truncate(&scene->text, 0);
    text_add_duration(&scene->text, duration_us);
    return buf_text(&scene->text);
}

const char *scene_time(Scene *scene, int64_t time_us) {
    buf_truncate(&scene->text, 0);
    steps_add_time(&scene->text, scene->steps, time_us);
    return buf_text(&scene->text);
}

const char *scene_path_end(const char *path, int width) {
    while ((int)text_width(path, strlen(path)) > width && strchr(path, '/'))
        path = strchr(path, '/') + 1;
    return path;
}

bool scene_is_other_part(const Scene *scene, TracePart part) {
    return part && !timeline_part_within(scene->timeline, part, steps_part(scene->steps));
}

Style scene_task_style(const Scene *scene, TraceTask task, bool inferred) {
    Role role = theme_kind_role(timeline_task(scene->timeline, task)->kind);
    if (steps_is_internal(scene->steps, task, steps_horizon(scene->step)) ||
        scene_is_other_part(scene, timeline_task(scene->timeline, task)->part))
        role = ROLE_MUTED;
    return (Style){role, inferred ? STYLE_ITALIC : 0};
}

bool scene_is_about(const Scene *scene, TraceType type, TraceTask task) {
    return scene->step.type == type && scene->event.task == task && !scene->step.folded;
}

int scene_put_name(Scene *scene, int x, int y, int width, Style style, const char *name) {
    int used = style.flags & STYLE_ITALIC ? canvas_text(scene->canvas, x, y, width, style, "≈") : 0;
    Buf cut = {0};
    label_add_cut(&cut, name, (size_t)MAX(width - used, 0));
    used += canvas_text(scene->canvas, x + used, y, width - used, style, buf_text(&cut));
    buf_done(&cut);
    return used;
}

int scene_put_entry(Scene *scene, int x, int y, int width, const StateEntry *entry) {
    Style style = scene_task_style(scene, entry->task, entry->inferred);
    if (scene_is_about(scene, entry->queue ? TRACE_ENQUEUE : TRACE_WAIT, entry->task)) {
        scene->arrival = (ScenePoint){true, x, y};
        style = scene->settings->motion > 0 ? (Style){ROLE_BORDER, style.flags}
                                            : (Style){style.role, style.flags | LIT(0).flags};
    }
    return scene_put_name(scene, x, y, width, style, scene_label(scene, entry->task));
}

static bool is_hidden(const Scene *scene, const StateEntry *entry) {
    if (steps_options(scene->steps) & STEPS_UNFOLDED)
        return false;
    const State *state = scene->state;
    const StateList *list = entry->queue ? &state->queues[entry->queue] : &state->waiting;
    if (list->count > MAX_ENTRIES_COUNTED)
        return entry->internal;
    return steps_hides(scene->steps, entry->task, steps_horizon(scene->step));
}

static const StateEntry *skip_hidden(const Scene *scene, const StateEntry *entry, bool forward) {
    while (entry && is_hidden(scene, entry))
        entry = forward ? entry->next : entry->previous;
    return entry;
}

const StateEntry *scene_next_entry(const Scene *scene, const StateEntry *entry) {
    return skip_hidden(scene, entry->next, true);
}

uint32_t scene_count_entries(const Scene *scene, const StateList *list) {
    if (steps_options(scene->steps) & STEPS_UNFOLDED)
        return list->count;
    if (list->count > MAX_ENTRIES_COUNTED)
        return list->count - list->internal_count;
    uint32_t count = 0;
    for (const StateEntry *entry = list->first; entry; entry = entry->next)
        count += !is_hidden(scene, entry);
    return count;
}

const StateEntry *scene_entry_at(const Scene *scene, const StateList *list, uint32_t index) {
    uint32_t count = scene_count_entries(scene, list);
    if (index >= count)
        return NULL;
    bool forward = index <= count / 2;
    const StateEntry *entry = skip_hidden(scene, forward ? list->first : list->last, forward);
    for (uint32_t left = forward ? index : count - 1 - index; entry && left > 0; left--)
        entry = skip_hidden(scene, forward ? entry->next : entry->previous, forward);
    return entry;
}

ViewTarget scene_entry_target(const Scene *scene, const StateEntry *entry) {
    return (ViewTarget){true, entry->task, entry->since_at,
                        timeline_task(scene->timeline, entry->task)->site};
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return MAX(MIN(value, high), low);
}

int64_t scene_scroll(Scene *scene, int64_t count, int room, int64_t first, int64_t current) {
    const ViewSettings *settings = scene->settings;
    if (settings->focus != scene->panel || count == 0)
        return clamp(first, 0, count - room);
    if (settings->selected != VIEW_NO_ITEM) {
        int margin = room > 3 * SCROLL_MARGIN ? SCROLL_MARGIN : 0;
        current = clamp(settings->selected, 0, count - 1);
        first = clamp(settings->first_item, current + margin + 1 - room, current - margin);
    }
    scene->map.selected = clamp(current, 0, count - 1);
    scene->map.first_item = clamp(first, 0, count - room);
    return scene->map.first_item;
}

int64_t scene_selected(const Scene *scene) {
    return scene->settings->focus == scene->panel ? scene->map.selected : VIEW_NO_ITEM;
}

void scene_add_item(Scene *scene, Rect area, int64_t index, ViewTarget target) {
    ViewMap *map = &scene->map;
    scene->items =
        mem_reserve(scene->items, &scene->item_capacity, map->item_count + 1, sizeof(ViewItem));
    scene->items[map->item_count++] = (ViewItem){area, scene->panel, index, target};
    map->items = scene->items;
    if (index == scene_selected(scene))
        canvas_restyle(scene->canvas, area, (Style){ROLE_ACCENT, STYLE_REVERSE});
}

/* Returns whether the canvas has a transcript. What has no place of its own in a panel goes there
 * above all else, in the order of writing. */
static bool transcribe(Scene *scene, PieceKind kind, Style style, const char *text) {
    Transcript *transcript = scene->canvas->transcript;
    if (!transcript)
        return false;
    Piece piece = {.kind = kind, .area = {(int)transcript->count, -1, 0, 1}, .style = style};
    transcript_add(transcript, piece, text, strlen(text));
    return true;
}

void scene_put_empty(Scene *scene, Rect area, const char *text) {
    if (transcribe(scene, PIECE_EMPTY, PLAIN(ROLE_BORDER), text))
        return;
    int indent = MAX(area.width - (int)text_width(text, strlen(text)), 0) / 2;
    canvas_text(scene->canvas, area.x + indent, area.y + (area.height - 1) / 2, area.width - indent,
                PLAIN(ROLE_BORDER), text);
}

void scene_put_remark(Scene *scene, bool top, Style style, const char *format, ...) {
    Rect frame = scene->frame;
    int y = top ? frame.y : frame.y + frame.height - 1;
    /* It may use the stretch of bare border that leads up to the corner. */
    int end = frame.x + frame.width - 1;
    int start = end;
    while (canvas_cell(scene->canvas, start - 1, y)->code == U'─')
        start--;

    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    int wanted = (int)text_width(buf_text(&text), text.len);
    int width = MIN(wanted, end - start - 2);
    if (!transcribe(scene, PIECE_REMARK, style, buf_text(&text)) && width >= MIN(wanted, 6)) {
        int x = MAX(end - width - 3, start);
        canvas_fill(scene->canvas, (Rect){x, y, width + 2, 1}, style, " ");
        canvas_text(scene->canvas, x + 1, y, width, style, buf_text(&text));
    }
    buf_done(&text);
}

void scene_put_count(Scene *scene, bool top, const char *sign, int64_t count) {
    Buf text = {0};
    lang_add(&text, P_("{sign}{count} more", "{sign}{count} more", count), {"sign", sign},
             {"count", NUMBER(count)});
    scene_put_remark(scene, top, PLAIN(ROLE_MUTED), "%s", text.data);
    buf_done(&text);
}

void scene_put_overflow(Scene *scene, int64_t above, int64_t below) {
    /* On a border that it shares, the count would be read as the next panel's. */
    Rect frame = scene->frame;
    bool top = canvas_cell(scene->canvas, frame.x, frame.y + frame.height - 1)->code == U'├';
    if (above > 0 && below > 0)
        scene_put_remark(scene, top, PLAIN(ROLE_MUTED), "↑%" PRId64 " ↓%" PRId64, above, below);
    else if (above > 0 || below > 0)
        scene_put_count(scene, top, above > 0 ? "↑ " : "↓ ", MAX(above, below));
}
