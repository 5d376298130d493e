#include "ui/app/editor_command.h"

#include "base/scan.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* An editor that is in none of these lists might take a line's number for a file to create. */
static const char PLUS_LINE[] = " vi vim nvim gvim view nvi vis nano pico emacs emacsclient mg "
                                "micro kak joe jed ne mcedit gedit editor sensible-editor ";
static const char PATH_COLON_LINE[] = " hx helix subl zed ";
static const char GOTO_PATH_COLON_LINE[] = " code code-insiders codium cursor ";

static bool is_among(const char *editor, const char *names) {
    size_t len = strcspn(editor, " \t");
    const char *slash = scan_last(editor, '/', len);
    const char *name = slash ? slash + 1 : editor;
    Buf word = {0};
    buf_printf(&word, " %.*s ", (int)(editor + len - name), name);
    bool found = strstr(names, word.data) != NULL;
    buf_done(&word);
    return found;
}

void editor_command_add(Buf *out, const char *editor, uint32_t line) {
    buf_printf(out, "exec %s ", editor);
    if (line && is_among(editor, PLUS_LINE))
        buf_printf(out, "+%u \"$0\"", line);
    else if (line && is_among(editor, PATH_COLON_LINE))
        buf_printf(out, "\"$0:%u\"", line);
    else if (line && is_among(editor, GOTO_PATH_COLON_LINE))
        buf_printf(out, "--goto \"$0:%u\"", line);
    else
        buf_puts(out, "\"$0\"");
}

const char *editor_command_preferred(void) {
    const char *editor = getenv("VISUAL");
    if (!editor || !*editor)
        editor = getenv("EDITOR");
    return editor && *editor ? editor : "vi";
}
