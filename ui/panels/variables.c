/* The variables of the running function, and the heap objects that they point to. The event's JSON
 * is described in docs/trace-format.md; whatever is missing from it is left blank. */
#include "ui/panels/panels.h"

#include "base/text.h"

#include <jansson.h>
#include <string.h>
#include <sys/param.h>

enum {
    ENOUGH_COLS = 20,
    WHOLE_COLS = 40,
    ENOUGH_ROWS = 4,
    WHOLE_ROWS = 12,
};

/* The lines are gone through twice: once to count them, and once to draw those in view. */
typedef struct {
    Scene *scene;
    Rect area;
    bool drawing;
    bool compact; /* an object's fields share its line */
    int64_t first, line;
    int x;
    int most_cols; /* of any line, when it is not drawing */
} Writer;

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long number_of(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static bool in_view(const Writer *writer) {
    int64_t row = writer->line - writer->first;
    return writer->drawing && row >= 0 && row < writer->area.height;
}

static void put(Writer *writer, Style style, const char *text) {
    Rect area = writer->area;
    if (in_view(writer))
        writer->x += canvas_text(writer->scene->canvas, area.x + writer->x,
                                 area.y + (int)(writer->line - writer->first),
                                 area.width - writer->x, style, text);
    else
        writer->x += (int)text_width(text, strlen(text));
}

static void put_rule(Writer *writer, int cols) {
    Rect rule = {writer->area.x + writer->x, writer->area.y + (int)(writer->line - writer->first),
                 cols, 1};
    if (in_view(writer))
        canvas_fill(writer->scene->canvas, rule, PLAIN(ROLE_BORDER), "╌");
    writer->x += MAX(cols, 0);
}

static void put_number(Writer *writer, Style style, const char *prefix, long long number) {
    Buf *text = &writer->scene->text;
    buf_truncate(text, 0);
    buf_printf(text, "%s%lld", prefix, number);
    put(writer, style, buf_text(text));
}

static void end_line(Writer *writer) {
    Rect area = writer->area;
    if (in_view(writer))
        scene_add_item(writer->scene,
                       (Rect){area.x, area.y + (int)(writer->line - writer->first), area.width, 1},
                       writer->line, (ViewTarget){0});
    writer->line++;
    writer->most_cols = MAX(writer->most_cols, writer->x);
    writer->x = 0;
}

static void put_binding(Writer *writer, const json_t *binding, const char *separator) {
    put(writer, PLAIN(ROLE_TEXT), text_of(binding, "name"));
    put(writer, PLAIN(ROLE_MUTED), separator);
    if (number_of(binding, "object"))
        put_number(writer, PLAIN(ROLE_ACCENT), "→ #", number_of(binding, "object"));
    else
        put(writer, PLAIN(ROLE_STRING), text_of(binding, "value"));
}

static void start_field(Writer *writer, bool first) {
    if (!writer->compact)
        end_line(writer);
    put(writer, PLAIN(ROLE_MUTED), writer->compact ? (first ? " " : ", ") : "   ");
}

static void put_object(Writer *writer, const json_t *object) {
    put_number(writer, PLAIN(ROLE_ACCENT), "#", number_of(object, "id"));
    put(writer, PLAIN(ROLE_TEXT), " ");
    put(writer, BOLD(ROLE_TEXT), text_of(object, "label"));
    if (*text_of(object, "state")) {
        put(writer, PLAIN(ROLE_TEXT), " ");
        put(writer, PLAIN(ROLE_PROMISE), lang_text_in("promise", text_of(object, "state")));
    }
    const json_t *fields = json_object_get(object, "fields");
    for (size_t i = 0; i < json_array_size(fields); i++) {
        start_field(writer, i == 0);
        put_binding(writer, json_array_get(fields, i), ": ");
    }
    if (number_of(object, "more")) {
        start_field(writer, false);
        put_number(writer, PLAIN(ROLE_MUTED), "+", number_of(object, "more"));
    }
    end_line(writer);
}

static int64_t put_all(Writer *writer, const json_t *root) {
    writer->line = 0;
    const json_t *variables = json_object_get(root, "variables");
    for (size_t i = 0; i < json_array_size(variables); i++) {
        put_binding(writer, json_array_get(variables, i), " = ");
        end_line(writer);
    }
    const json_t *objects = json_object_get(root, "objects");
    if (json_array_size(objects)) {
        put_rule(writer, 2);
        put(writer, PLAIN(ROLE_BORDER), " ");
        put(writer, PLAIN(ROLE_MUTED), _("heap "));
        put_rule(writer, writer->area.width - writer->x);
        end_line(writer);
    }
    for (size_t i = 0; i < json_array_size(objects); i++)
        put_object(writer, json_array_get(objects, i));
    return writer->line;
}

static const StateFrame *running_frame(const State *state) {
    for (uint32_t i = state->frame_count; i-- > 0;)
        if (state->frames[i].site.file)
            return &state->frames[i];
    return NULL;
}

static const char *why_empty(const Scene *scene, const StateFrame *frame, const json_t *root) {
    const TraceEvent *begin = timeline_begin(scene->timeline);
    if (begin && begin->detail != DETAIL_FULL)
        return _("need --detail full");
    if (scene->host == HOST_NODE && (!begin || !begin->exact || (frame && !frame->exact)))
        return _("not traced: this is sampled");
    if (json_is_true(json_object_get(root, "spent")))
        return _("too many to trace");
    return frame ? _("none here") : _("no function is running");
}

/* NULL if there are none. */
static json_t *load(const Scene *scene, const StateFrame *frame) {
    if (!frame || frame->variables_at == TIMELINE_NEVER)
        return NULL;
    TraceEvent event = timeline_event(scene->timeline, frame->variables_at);
    return json_loadb(event.text, event.text_len, 0, NULL);
}

PanelNeed panel_variables_need(Scene *scene) {
    json_t *root = load(scene, running_frame(scene->state));
    Writer writer = {.scene = scene};
    int rows = (int)put_all(&writer, root);
    json_decref(root);
    return (PanelNeed){.enough = {MIN(writer.most_cols, ENOUGH_COLS) + 2, MIN(rows, ENOUGH_ROWS)},
                       .whole = {MIN(writer.most_cols, WHOLE_COLS) + 2, MIN(rows, WHOLE_ROWS)}};
}

void panel_variables(Scene *scene, Rect area) {
    const StateFrame *frame = running_frame(scene->state);
    json_t *root = load(scene, frame);
    Writer writer = {.scene = scene, .area = rect_inset(area, 1, 0)};
    writer.compact = put_all(&writer, root) > area.height && scene->settings->focus != scene->panel;
    int64_t count = put_all(&writer, root);
    if (count == 0)
        scene_put_empty(scene, area, why_empty(scene, frame, root));
    writer.first = scene_scroll(scene, count, area.height, 0, 0);
    writer.drawing = true;
    put_all(&writer, root);
    if (count && frame && frame->name && frame != scene->state->frames)
        scene_put_remark(scene, true, PLAIN(ROLE_MUTED), "%s",
                         timeline_string(scene->timeline, frame->name));
    scene_put_overflow(scene, writer.first, count - writer.first - area.height);
    json_decref(root);
}
