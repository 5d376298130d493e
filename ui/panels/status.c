/* The row above the panels, and the sentence below them. */
#include "ui/panels/panels.h"

#include "base/text.h"
#include "narrate/narrate.h"
#include "words/label.h"
#include "words/operation.h"

#include <string.h>
#include <sys/param.h>

static const char *title_of(const Scene *scene, int width) {
    const TraceEvent *begin = timeline_begin(scene->timeline);
    if (scene->settings->title)
        return scene->settings->title;
    return begin ? scene_path_end(timeline_string(scene->timeline, begin->site.file), width) : "";
}

static void add_host(Buf *out, const Scene *scene) {
    const TraceEvent *begin = timeline_begin(scene->timeline);
    if (scene->host == HOST_BROWSER) {
        buf_puts(out, C_("host", "browser"));
    } else if (scene->host == HOST_NODE) {
        buf_puts(out, "Node ");
        text_add_safe(out, begin->text, begin->text_len);
    } else if (begin) {
        buf_puts(out, begin->clock == TRACE_CLOCK_REAL ? C_("host", "built-in, real clock")
                                                       : C_("host", "built-in"));
    }
    if (steps_options(scene->steps) & STEPS_UNFOLDED)
        buf_printf(out, "%s%s", out->len ? ", " : "", C_("host", "unfolded"));
}

/* Web APIs may not show it: it can be a package's, or a message. */
static bool add_hold(Buf *out, const Scene *scene) {
    TraceEvent hold;
    if (!timeline_find_hold(scene->timeline, scene->state->position, TIMELINE_NEVER, &hold))
        return false;
    hold.site.file = 0;
    size_t start = out->len;
    operation_add_name(out, scene->timeline, &hold);
    label_qualify(out, start, _("holding {label}"));
    return true;
}

bool panel_status_add_run(Buf *out, const Scene *scene) {
    bool is_holding = add_hold(out, scene);
    if (!scene->settings->is_terminal && !is_holding)
        add_host(out, scene);
    return is_holding;
}

/* The part has first call on the room, and may leave the process only its id. Returns the columns
 * filled. */
static int draw_place(Scene *scene, Rect area) {
    static const char BETWEEN[] = " › ";
    Canvas *canvas = scene->canvas;
    TracePart part = steps_part(scene->steps);
    const char *process = scene->settings->process;
    if (!part)
        return canvas_text(canvas, area.x, area.y, area.width, BOLD(ROLE_TEXT), process);
    TimelineText name = timeline_part(scene->timeline, part)->name;
    int spare_cols = area.width - canvas_cols(BETWEEN) - (int)text_width(name.text, name.len);
    size_t len = canvas_cols(process) <= spare_cols ? strlen(process) : strcspn(process, " ");
    int used = canvas_bytes(canvas, area.x, area.y, area.width, PLAIN(ROLE_TEXT), process, len);
    used +=
        canvas_text(canvas, area.x + used, area.y, area.width - used, PLAIN(ROLE_MUTED), BETWEEN);
    buf_truncate(&scene->text, 0);
    label_add_part_name(&scene->text, name, (size_t)MAX(area.width - used, 0));
    return used + canvas_text(canvas, area.x + used, area.y, area.width - used, BOLD(ROLE_TEXT),
                              buf_text(&scene->text));
}

void panel_status(Scene *scene, Rect area) {
    Canvas *canvas = scene->canvas;
    const ViewSettings *settings = scene->settings;
    area = rect_inset(area, 1, 0);
    Buf text = {0};
    buf_puts(&text, "   ");
    lang_add(&text,
             steps_complete(scene->steps) ? _("step {step}/{last}") : _("step {step}/{last}+"),
             {"step", NUMBER(scene->number)}, {"last", NUMBER(steps_last(scene->steps))});
    buf_printf(&text, "  %7s", scene_time(scene, scene->time_us));
    if (settings->speed > 0)
        buf_printf(&text, "   %g×", settings->speed);
    const char *status = settings->status ? settings->status : "";
    int end = area.x + area.width - canvas_cols(text.data);
    canvas_text(canvas, end, area.y, area.width, PLAIN(ROLE_TEXT), text.data);
    end -= canvas_cols(status);
    canvas_text(canvas, end, area.y, area.width, BOLD(ROLE_ACCENT), status);

    buf_truncate(&text, 0);
    bool is_holding = panel_status_add_run(&text, scene);
    end -= 2;
    int x = area.x;
    int host_cols = text.len ? canvas_cols(text.data) + 2 : 0;
    /* Where room is short, the host's first word keeps its place. */
    size_t kept_len = is_holding ? 0 : strcspn(buf_text(&text), " ,");
    int kept_cols = kept_len ? (int)text_width(text.data, kept_len) + 2 : 0;
    if (settings->process) {
        x += draw_place(scene, (Rect){x, area.y, end - x - kept_cols, 1}) + 2;
    } else {
        static const char NAME[] = "loopscope  ";
        const char *title = title_of(scene, end - x - canvas_cols(NAME) - host_cols);
        if (canvas_cols(NAME) + canvas_cols(title) + kept_cols <= end - x)
            x += canvas_text(canvas, x, area.y, end - x, BOLD(ROLE_ACCENT), NAME);
        x += canvas_text(canvas, x, area.y, end - x - kept_cols, BOLD(ROLE_TEXT), title) + 2;
    }
    if (is_holding)
        canvas_text(canvas, x, area.y, end - x, BOLD(ROLE_ACCENT), buf_text(&text));
    else if (text.len)
        canvas_bytes(canvas, x, area.y, end - x, PLAIN(ROLE_MUTED), text.data,
                     host_cols - 2 <= end - x ? text.len : kept_len);
    buf_done(&text);
}

/* The callback has the same hue in the sentence as in the panels. */
static void colour_subject(Scene *scene, Rect area, const char *fact) {
    if (!trace_type_has_task(scene->event.type) || scene->step.folded)
        return;
    const char *label = scene_label(scene, scene->event.task);
    if (strncmp(fact, label, strlen(label)) == 0 && canvas_cols(label) < area.width / 2)
        canvas_restyle(scene->canvas, (Rect){area.x, area.y, canvas_cols(label), 1},
                       BOLD(scene_task_style(scene, scene->event.task, false).role));
}

/* The gloss is left out where it would not fit. */
static void draw_with_gloss(Scene *scene, Rect area, Buf *text) {
    size_t len = text->len;
    if (len && text->data[len - 1] != ' ')
        buf_puts(text, lang_space());
    narrate_add_gloss(text, scene->steps, scene->number);
    if (canvas_wrap(NULL, area, PLAIN(ROLE_MUTED), text->data) <= area.height)
        canvas_wrap(scene->canvas, area, PLAIN(ROLE_MUTED), text->data);
    buf_truncate(text, len);
    canvas_wrap(scene->canvas, area, PLAIN(ROLE_TEXT), text->data);
}

/* Returns the length of the fact, which has whole labels if it then fits `room_cols`. */
static size_t write_sentence(Buf *text, const Scene *scene, int room_cols) {
    buf_truncate(text, 0);
    narrate_add_fact_within(text, scene->steps, scene->number, room_cols);
    size_t fact_len = text->len;
    if (!scene->settings->no_spoilers) {
        buf_puts(text, lang_space());
        narrate_add_rule(text, scene->steps, scene->number, scene->state);
        narrate_add_keys(text, scene->steps, scene->number, scene->state);
    }
    return fact_len;
}

void panel_sentence(Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    Buf text = {0};
    size_t fact_len = write_sentence(&text, scene, area.width * area.height);
    if (canvas_wrap(NULL, area, PLAIN(ROLE_TEXT), text.data) > area.height)
        fact_len = write_sentence(&text, scene, 0);
    draw_with_gloss(scene, area, &text);
    buf_truncate(&text, fact_len);
    canvas_wrap(scene->canvas, area, BOLD(scene->step.type == TRACE_ERROR ? ROLE_ERROR : ROLE_TEXT),
                buf_text(&text));
    colour_subject(scene, area, buf_text(&text));
    buf_done(&text);
}
