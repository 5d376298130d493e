/* The page's markup, style and script are fixed text. What comes from the trace is the escaped
 * title and one block of JSON, which the script only ever shows as text. */
#include "ui/export/formats.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "platform/embedded.h"
#include "ui/draw/theme.h"
#include "ui/export/story.h"

#include <string.h>

extern const Embedded export_files[];

/* Each comes after those that it imports. */
static const char *const MODULES[] = {"story.js", "dom.js",     "source.js", "board.js",
                                      "card.js",  "address.js", "player.js"};

/* The policy has the browser refuse any request, whatever the page comes to hold. */
static const char HEAD[] =
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n";

static void write_element(FILE *out, const char *tag, const char *text) {
    fprintf(out, "<%s>", tag);
    svg_write_text(out, text);
    fprintf(out, "</%s>\n", tag);
}

/* Each role is a variable, and a class that has its colour. */
static void write_colors(FILE *out, bool dark) {
    fprintf(out, ":root{--paper:#%06x}", (unsigned)(dark ? THEME_DARK_PAPER : THEME_LIGHT_PAPER));
    for (Role role = ROLE_TEXT; role < ROLE_COUNT; role++) {
        const ThemeColor *color = theme_color(role);
        fprintf(out, ":root{--%s:#%06x}", color->name, dark ? color->on_dark : color->on_light);
        if (!dark)
            fprintf(out, ".%s{--hue:var(--%s);color:var(--hue)}", color->name, color->name);
    }
    fputc('\n', out);
}

/* With no "<", nothing in it can end its element or open a comment. */
static int write_json(const char *bytes, size_t len, void *out) {
    for (size_t i = 0; i < len; i++) {
        if (bytes[i] == '<')
            fputs("\\u003c", out);
        else
            fputc(bytes[i], out);
    }
    return 0;
}

/* The modules become one, so each goes without its imports, which take a line each. */
static void write_module(FILE *out, const char *text) {
    while (*text) {
        size_t len = strcspn(text, "\n");
        len += text[len] == '\n';
        if (strncmp(text, "import ", strlen("import ")) != 0)
            fwrite(text, 1, len, out);
        text += len;
    }
}

void html_write(FILE *out, const Steps *steps, const Notes *notes, const ExportOptions *options) {
    json_t *story = story_new(steps, notes, options);
    fprintf(out, "<!doctype html>\n<html lang=\"%s\">\n%s", lang_current()->code, HEAD);
    write_element(out, "title", json_string_value(json_object_get(story, "title")));
    fputs("<style>\n", out);
    write_colors(out, false);
    fputs("@media (prefers-color-scheme: dark) {\n", out);
    write_colors(out, true);
    fprintf(out, "}\n%s</style>\n<body>\n", embedded_find(export_files, "page.css"));
    write_element(
        out, "noscript",
        _("This page needs JavaScript. If you see it in a preview, open it in a browser."));
    fputs(embedded_find(export_files, "body.html"), out);
    fputs(HTML_MARK, out);
    json_dump_callback(story, write_json, out, JSON_COMPACT);
    fputs("</script>\n<script type=\"module\">\n", out);
    for (size_t i = 0; i < COUNT_OF(MODULES); i++)
        write_module(out, embedded_find(export_files, MODULES[i]));
    fputs("</script>\n</html>\n", out);
    json_decref(story);
}
