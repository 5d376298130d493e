#include "ui/home/home.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"
#include "ui/home/catalog.h"
#include "ui/home/progress.h"
#include "ui/input/editor.h"
#include "ui/lesson/lesson.h"
#include "ui/scene/code_line.h"
#include "ui/view/view.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LIST_COLS = 38, /* the longest title, with its number and its tick */
    MESSAGE_ROWS = 2,
    SNIPPET_ROWS = 5,
    CONTEXT_ROWS = 2, /* kept in view beyond the selection */
};

struct Home {
    Catalog catalog;
    Progress progress;
    int selected;
    int first_row;

    bool editing; /* the snippet has the focus */
    Editor snippet;
    NotesHeader snippet_header;
    bool browser;

    Buf message;
    uint32_t error_line;
    Rect list_area, preview_area; /* as last drawn */
    bool too_small;
};

static bool is_finished(const Home *home, int index) {
    return progress_has(&home->progress, home->catalog.entries[index].id);
}

/* Someone who has begun goes on with the first lesson that they have yet to finish. */
static void resume(Home *home) {
    int next = -1;
    bool has_begun = false;
    for (int i = home->catalog.count - 1; i >= 0 && home->catalog.entries[i].lesson; i--) {
        has_begun = has_begun || is_finished(home, i);
        next = is_finished(home, i) ? next : i;
    }
    home->selected = has_begun ? MAX(next, 0) : 0;
}

Home *home_new(const char *folder, Buf *error) {
    Catalog catalog;
    if (!folder)
        catalog_init(&catalog);
    else if (catalog_init_folder(&catalog, folder, error) != 0)
        return NULL;
    Home *home = mem_alloc(1, sizeof *home);
    home->catalog = catalog;
    progress_init(&home->progress);
    resume(home);
    return home;
}

void home_free(Home *home) {
    if (!home)
        return;
    catalog_done(&home->catalog);
    progress_done(&home->progress);
    editor_done(&home->snippet);
    notes_header_done(&home->snippet_header);
    buf_done(&home->message);
    free(home);
}

static int row_of(const Home *home, int index) {
    return home->catalog.entries[index].row;
}

static void draw_entry(const Home *home, Canvas *canvas, Rect area, int index) {
    const CatalogEntry *entry = &home->catalog.entries[index];
    int y = area.y + entry->row - home->first_row;
    if (entry->header.section && rect_contains(area, area.x, y - 1))
        canvas_text(canvas, area.x + 1, y - 1, area.width - 1, BOLD(ROLE_ACCENT),
                    entry->header.section);
    if (!rect_contains(area, area.x, y))
        return;
    int x = area.x + canvas_text(canvas, area.x, y, 2, PLAIN(ROLE_ACCENT),
                                 index == home->selected ? "▶ " : "  ");
    int tick_x = area.x + area.width - 1;
    if (entry->lesson)
        x += canvas_printf(canvas, x, y, tick_x - x, PLAIN(ROLE_MUTED), "%2d ", entry->lesson);
    canvas_text(canvas, x, y, tick_x - x, PLAIN(ROLE_TEXT), entry->header.title);
    if (is_finished(home, index))
        canvas_text(canvas, tick_x, y, 1, BOLD(ROLE_IO), "✓");
    if (index == home->selected)
        canvas_restyle(canvas, (Rect){area.x, y, area.width, 1}, LIT(ROLE_ACCENT));
}

static void draw_tally(const Home *home, Canvas *canvas, Rect area) {
    int finished = 0;
    for (int i = 0; i < home->catalog.count; i++)
        finished += is_finished(home, i);
    if (finished == 0)
        return;
    Buf tally = {0};
    buf_printf(&tally, " ✓ %d/%d ", finished, home->catalog.lesson_count);
    int width = (int)text_width(tally.data, tally.len);
    canvas_text(canvas, area.x + area.width - width - 1, area.y + area.height, width,
                PLAIN(ROLE_IO), tally.data);
    buf_done(&tally);
}

static void draw_list(Home *home, Canvas *canvas, Rect box) {
    Rect area = canvas_box(canvas, box, BOLD(ROLE_ACCENT), _("Pick a program"));
    home->list_area = area;
    int rows = row_of(home, home->catalog.count - 1) + 1;
    int row = row_of(home, home->selected);
    int first = MAX(MIN(home->first_row, row - CONTEXT_ROWS), row + CONTEXT_ROWS + 1 - area.height);
    home->first_row = MAX(MIN(first, rows - area.height), 0);
    for (int i = 0; i < home->catalog.count; i++)
        draw_entry(home, canvas, area, i);
    int below = 0;
    for (int i = home->catalog.count - 1; row_of(home, i) >= home->first_row + area.height; i--)
        below++;
    if (below > 0)
        canvas_printf(canvas, area.x + 1, area.y + area.height, area.width - 1, PLAIN(ROLE_MUTED),
                      " ↓%d ", below);
    draw_tally(home, canvas, area);
}

/* The code of the selected program, up to its notes: what shows until it plays. */
static void draw_preview(const Home *home, Canvas *canvas, Rect box) {
    const CatalogEntry *entry = &home->catalog.entries[home->selected];
    Rect area = rect_inset(canvas_box(canvas, box, PLAIN(ROLE_BORDER), entry->path), 1, 0);
    const char *line = entry->code;
    for (int row = 0; row < area.height && *line; row++) {
        size_t len = strcspn(line, "\n");
        code_line_draw(canvas, (Rect){area.x, area.y + row, area.width, 1},
                       &(CodeLine){.text = {line, len - (len && line[len - 1] == '\r')}}, 0);
        line += len + (line[len] == '\n');
    }
}

static void draw_snippet(Home *home, Canvas *canvas, Rect box) {
    Rect area = canvas_box(canvas, box, home->editing ? BOLD(ROLE_ACCENT) : PLAIN(ROLE_BORDER),
                           home->browser ? _("Your own code, in a browser") : _("Your own code"));
    editor_draw(&home->snippet, canvas, area, (EditorLook){home->editing, true, home->error_line});
}

static void draw_foot(const Home *home, Canvas *canvas) {
    Rect area = {1, canvas->rows - 1 - MESSAGE_ROWS, canvas->columns - 2, MESSAGE_ROWS};
    const char *about = home->editing ? _("Type or paste JavaScript. It stays here after a run, so "
                                          "you can come back, change it and run it again.")
                                      : home->catalog.entries[home->selected].header.about;
    if (home->message.len)
        canvas_wrap(canvas, area, BOLD(ROLE_ERROR), home->message.data);
    else if (about)
        canvas_wrap(canvas, area, PLAIN(ROLE_TEXT), about);
    canvas_hints(canvas, 1, canvas->rows - 1, area.width,
                 home->editing
                     ? _("Ctrl-R run\tEsc back to the list\tCtrl-B Node or browser\tCtrl-X clear")
                     : _("↑↓ choose\tEnter open\tTab your own code\te copy it there\tq quit"));
}

void home_draw(Home *home, Canvas *canvas) {
    int columns = canvas->columns;
    canvas_reset(canvas, columns, canvas->rows);
    home->preview_area = (Rect){0};
    home->too_small = columns < LAYOUT_MIN_COLUMNS || canvas->rows < LAYOUT_MIN_ROWS;
    if (home->too_small) {
        view_draw_too_small(canvas);
        return;
    }
    int x = 3 + canvas_text(canvas, 1, 0, columns, BOLD(ROLE_ACCENT), "loopscope");
    canvas_text(canvas, x, 0, columns - x, PLAIN(ROLE_MUTED),
                _("watch the JavaScript event loop at work"));

    Rect body = {0, 1, columns, canvas->rows - 2 - MESSAGE_ROWS};
    if (home->editing) {
        home->list_area = (Rect){0};
        draw_snippet(home, canvas, body);
    } else {
        int snippet_rows = home->snippet.text.len ? SNIPPET_ROWS : 1;
        home->preview_area =
            (Rect){LIST_COLS, body.y, columns - LIST_COLS, body.height - snippet_rows};
        draw_list(home, canvas, (Rect){0, body.y, LIST_COLS, body.height});
        draw_preview(home, canvas, home->preview_area);
        Rect below = {LIST_COLS, body.y + home->preview_area.height, columns - LIST_COLS,
                      snippet_rows};
        if (home->snippet.text.len)
            draw_snippet(home, canvas, below);
        else
            canvas_text(canvas, below.x + 1, below.y, below.width - 1, PLAIN(ROLE_ACCENT),
                        _("Or paste a snippet of your own."));
    }
    draw_foot(home, canvas);
}

static HomeResult run_snippet(Home *home) {
    const Buf *text = &home->snippet.text;
    buf_truncate(&home->message, 0);
    if (strspn(buf_text(text), " \t\n") == text->len) {
        buf_puts(&home->message, _("There is nothing to run yet: type or paste some JavaScript."));
        return HOME_STAY;
    }
    notes_header_done(&home->snippet_header);
    notes_header_read(&home->snippet_header, text->data, text->len);
    home->editing = true;
    home->error_line = 0;
    return HOME_RUN;
}

static HomeResult snippet_key(Home *home, Key key) {
    uint32_t command = key.pasted ? 0 : key.code;
    if (command == KEYCODE_CTRL('r') || command == KEYCODE_CTRL('d'))
        return run_snippet(home);
    if (command == KEYCODE_ESCAPE || command == KEYCODE_TAB || command == KEYCODE_BACK_TAB)
        home->editing = false;
    else if (command == KEYCODE_CTRL('b'))
        home->browser = !home->browser;
    else if (editor_key(&home->snippet, key) && home->snippet.overflowed)
        lang_add(&home->message,
                 _("A snippet holds {most} KiB at most, and the rest was left out. Save the code "
                   "to a file, and run: loopscope FILE"),
                 {"most", NUMBER(EDITOR_MAX_BYTES / 1024)});
    if (command == KEYCODE_CTRL('x') && home->snippet.cut.len) {
        home_report(home, _("Cleared. Ctrl-Y brings it back."), 0, 0);
        home->error_line = 0;
    }
    return HOME_STAY;
}

static void replace_snippet(Home *home, const char *code) {
    if (!home->editing && home->snippet.text.len) {
        editor_key(&home->snippet, (Key){.code = KEYCODE_CTRL('x')});
        buf_puts(&home->message, _("This took the place of your code. Ctrl-Y brings that back."));
    }
    if (!home->editing)
        home->browser = home->catalog.entries[home->selected].header.browser;
    editor_set(&home->snippet, code);
    home->editing = true;
    home->error_line = 0;
}

static void copy_entry(Home *home) {
    const char *code = home->catalog.entries[home->selected].code;
    if (*code && strlen(code) <= EDITOR_MAX_BYTES)
        replace_snippet(home, code);
    else
        buf_puts(&home->message, _("This one has no code that a snippet could hold."));
}

static HomeResult click(Home *home, Key key) {
    if (rect_contains(home->preview_area, key.x, key.y))
        return HOME_RUN;
    home->editing = key.x >= LIST_COLS;
    for (int i = 0; rect_contains(home->list_area, key.x, key.y) && i < home->catalog.count; i++) {
        if (home->list_area.y + row_of(home, i) - home->first_row == key.y) {
            bool again = home->selected == i;
            home->selected = i;
            return again ? HOME_RUN : HOME_STAY;
        }
    }
    return HOME_STAY;
}

static int rows_moved(const Home *home, uint32_t code) {
    switch (code) {
    case KEYCODE_UP:
    case KEYCODE_WHEEL_UP:
    case 'k':
        return -1;
    case KEYCODE_DOWN:
    case KEYCODE_WHEEL_DOWN:
    case 'j':
        return 1;
    case KEYCODE_PAGE_UP:
        return -home->list_area.height;
    case KEYCODE_PAGE_DOWN:
        return home->list_area.height;
    case KEYCODE_HOME:
        return -home->catalog.count;
    case KEYCODE_END:
        return home->catalog.count;
    default:
        return 0;
    }
}

static HomeResult list_key(Home *home, Key key) {
    if (key.code == KEYCODE_ENTER || key.code == ' ' || key.code == KEYCODE_RIGHT)
        return HOME_RUN;
    if (key.code == 'q')
        return HOME_QUIT;
    if (key.code == KEYCODE_CLICK)
        return click(home, key);
    if (key.code == KEYCODE_CTRL('r'))
        return run_snippet(home);
    if (key.code == 'e')
        copy_entry(home);
    else if (key.code == KEYCODE_TAB || key.code == KEYCODE_BACK_TAB)
        home->editing = true;
    int selected = home->selected + rows_moved(home, key.code);
    home->selected = MAX(MIN(selected, home->catalog.count - 1), 0);
    return HOME_STAY;
}

HomeResult home_key(Home *home, Key key) {
    if (home->too_small)
        return key.code == 'q' && !key.pasted ? HOME_QUIT : HOME_STAY;
    /* An error stays in view while it is being mended. */
    if (!home->error_line || !home->editing || home->snippet.overflowed)
        buf_truncate(&home->message, 0);
    home->editing = home->editing || key.pasted;
    return home->editing ? snippet_key(home, key) : list_key(home, key);
}

Rect home_preview_area(const Home *home) {
    Rect area = home->preview_area;
    bool fits = area.width >= LAYOUT_MIN_INSET_COLUMNS && area.height >= LAYOUT_MIN_INSET_ROWS;
    /* Someone else's script may do anything, so it waits to be opened. */
    bool is_built_in = home->catalog.entries[home->selected].source != NULL;
    return fits && is_built_in && !home->editing ? area : (Rect){0};
}

const char *home_selected_path(const Home *home) {
    return home->catalog.entries[home->selected].path;
}

void home_options(const Home *home, RunOptions *options) {
    const CatalogEntry *entry = &home->catalog.entries[home->selected];
    options->path = home->editing ? "[snippet]" : entry->path;
    options->source = home->editing ? buf_text(&home->snippet.text) : entry->source;
    options->source_len = options->source ? strlen(options->source) : 0;
    options->typed_path = NULL;
    if ((home->editing && home->browser) || run_options_is_page(options))
        options->host = HOST_BROWSER;
    lesson_apply_header(options, home->editing ? &home->snippet_header : &entry->header);
}

void home_mark_finished(Home *home) {
    const CatalogEntry *entry = &home->catalog.entries[home->selected];
    if (!home->editing && entry->lesson)
        progress_add(&home->progress, entry->id);
}

bool home_is_editing(const Home *home) {
    return home->editing;
}

void home_return(Home *home, const char *edited, bool finished) {
    if (edited)
        replace_snippet(home, edited);
    else if (finished && !home->editing)
        home->selected = MIN(home->selected + 1, home->catalog.count - 1);
}

void home_report(Home *home, const char *error, uint32_t line, uint32_t column) {
    buf_truncate(&home->message, 0);
    bool marked = home->editing && line > 0;
    /* The editor shows the faulty line, which the rest of such a message quotes. */
    buf_add(&home->message, error, marked ? strcspn(error, "\n") : strlen(error));
    if (!marked)
        return;
    home->error_line = line;
    editor_go(&home->snippet, line, column);
}
