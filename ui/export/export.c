#include "ui/export/export.h"

#include "base/mem.h"
#include "storage/overwrite.h"
#include "storage/save.h"
#include "ui/export/formats.h"
#include "ui/lesson/lesson.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* The openings and marks are those of every release's exports, so the writers must keep to them. */
static const struct {
    const char *extension, *opening, *mark;
} FORMATS[] = {
    [EXPORT_HTML] = {".html", "<!doctype html>\n<html lang=\"", HTML_MARK},
    [EXPORT_SVG] = {".svg", "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"",
                    "font-variant-ligatures:none;white-space:pre;stroke-width:0}path.L{fill:none}"},
    [EXPORT_CAST] = {".cast", "{\"version\":2,\"width\":",
                     "}}\n[0.000,\"o\",\"\\u001B[0m\\u001B[?25l\\u001B[2J\\u001B[H"},
    [EXPORT_PERFETTO] = {".json",
                         "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,"
                         "\"name\":\"process_name\",\"args\":{\"name\":\"Event loop\"}}",
                         NULL},
};

/* The first release's page, which held a picture. */
static const OverwriteKind PICTURE_PAGE = {
    N_("an exported trace"), "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "</aside>\n<script id=\"frames\" type=\"application/json\">[["};

ExportFormat export_format_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t format = EXPORT_HTML; extension && format < COUNT_OF(FORMATS); format++)
        if (strcasecmp(extension, FORMATS[format].extension) == 0)
            return (ExportFormat)format;
    return EXPORT_NONE;
}

int export_check_overwrite(const char *path, ExportFormat format, Buf *error) {
    OverwriteKind kind = {N_("an exported trace"), FORMATS[format].opening, FORMATS[format].mark};
    Buf ignored = {0};
    bool is_old = format == EXPORT_HTML && overwrite_check(path, &PICTURE_PAGE, &ignored) == 0;
    buf_done(&ignored);
    return is_old ? 0 : overwrite_check(path, &kind, error);
}

static ExportStatus settle_range(ExportOptions *options, const Steps *steps, Buf *message) {
    if (options->from_step > steps_last(steps)) {
        buf_printf(message, "there is no step %u: the last is %u", options->from_step,
                   steps_last(steps));
        return EXPORT_FAILED;
    }
    options->to_step =
        options->still ? options->from_step : MIN(options->to_step, steps_last(steps));
    if (options->format == EXPORT_PERFETTO ||
        options->to_step - options->from_step <= EXPORT_MAX_STEPS)
        return EXPORT_OK;
    options->to_step = options->from_step + EXPORT_MAX_STEPS;
    return EXPORT_CUT;
}

static void write_format(FILE *out, const Steps *steps, const Notes *notes,
                         const ExportOptions *options) {
    if (options->format == EXPORT_PERFETTO) {
        perfetto_write(out, steps, notes, options);
        return;
    }
    if (options->format == EXPORT_HTML) {
        html_write(out, steps, notes, options);
        return;
    }
    Film film;
    film_shoot(&film, steps, notes, options);
    if (options->format == EXPORT_SVG)
        svg_write(out, &film);
    else
        cast_write(out, &film);
    film_done(&film);
}

ExportStatus export_write(const Timeline *timeline, const Notes *notes, ExportOptions options,
                          const char *path, Buf *message) {
    unsigned step_options = layout_step_options(lesson_panels(notes)) |
                            (options.unfolded ? STEPS_UNFOLDED : 0) |
                            (options.process ? STEPS_OWN_CLOCK : 0);
    Steps *steps = steps_new_within(timeline, step_options, options.part);
    steps_update(steps, TIMELINE_NEVER);
    ExportStatus status = settle_range(&options, steps, message);
    Save save;
    if (status != EXPORT_FAILED && export_check_overwrite(path, options.format, message) == 0 &&
        save_begin(&save, path, message) == 0) {
        write_format(save.stream, steps, notes, &options);
        if (save_commit(&save, message) != 0)
            status = EXPORT_FAILED;
    } else {
        status = EXPORT_FAILED;
    }
    if (status == EXPORT_CUT)
        buf_printf(message,
                   "%s ends at step %u of %u: it holds %d at most. Choose others with --from and "
                   "--to, or export to .json, which holds all",
                   path, options.to_step, steps_last(steps), EXPORT_MAX_STEPS);
    steps_free(steps);
    return status;
}
