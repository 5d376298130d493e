#include "ui/term/terminal.h"

#include "base/mem.h"
#include "run/run.h"
#include "ui/term/input.h"
#include "ui/term/rescue.h"
#include "ui/term/screen.h"

#include <curses.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* terminfo has no standard names for these, and a terminal without them ignores them. */
#define PASTE_MARKS_ON "\033[?2004h"
#define PASTE_MARKS_OFF "\033[?2004l"
#define MOUSE_OFF "\033[?1000l\033[?1006l"

static const int WATCHED_SIGNALS[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGHUP};

enum {
    INDEXED_COLORS = 256,
    DIRECT_COLORS = 1 << 24,
};

struct Terminal {
    TerminalHandlers handlers;
    /* Opened afresh: standard input may be a pipe, and polling makes a descriptor non-blocking. */
    FILE *keyboard;
    SCREEN *screen;
    Input input;
    bool ascii;
    bool lent;
    attr_t role_attributes[ROLE_COUNT];
    short role_pairs[ROLE_COUNT];

    uv_poll_t poll;
    uv_signal_t signals[COUNT_OF(WATCHED_SIGNALS)];
    size_t open_handles;
};

static int open_keyboard(void) {
    const char *name = ttyname(STDOUT_FILENO);
    int fd = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    /* After su, the terminal's own name belongs to someone else. */
    return fd >= 0 ? fd : open("/dev/tty", O_RDWR | O_CLOEXEC);
}

/* With RGB in its description, as a flag, a number or a string, a terminal's colour numbers past
 * the first eight are no palette's: they are the colours themselves. */
static bool has_direct_color(void) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): how curses says that it is no string */
    bool as_string = tigetstr("RGB") && tigetstr("RGB") != (char *)-1;
    return tigetflag("RGB") > 0 || tigetnum("RGB") > 0 || as_string;
}

static void choose_looks(Terminal *terminal, bool color) {
    color = color && has_colors() && start_color() == OK && use_default_colors() == OK;
    bool direct = has_direct_color();
    bool rich = color && (direct ? COLORS == DIRECT_COLORS : COLORS >= INDEXED_COLORS);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const ThemeColor *look = theme_color(role);
        int ink = rich ? look->indexed : look->ansi;
        if (rich && direct && ink >= 0)
            ink = theme_rgb_of_indexed(ink);
        short pair = (short)(role + 1);
        if (color && init_extended_pair(pair, ink, -1) == OK)
            terminal->role_pairs[role] = pair;
        terminal->role_attributes[role] = look->faint && !rich ? A_DIM : A_NORMAL;
    }
}

static void arm_rescue(const struct termios *modes) {
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    Buf reset = {0};
    buf_puts(&reset, PASTE_MARKS_OFF MOUSE_OFF);
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *bytes = tigetstr(capabilities[i]);
        buf_puts(&reset, bytes ? bytes : "");
    }
    rescue_arm(reset.data, modes);
    buf_done(&reset);
}

static void send_bytes(const char *bytes) {
    fputs(bytes, stdout);
    fflush(stdout);
}

static void leave_screen(void) {
    send_bytes(PASTE_MARKS_OFF);
    endwin();
}

static void enter_screen(Terminal *terminal) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row)
        resize_term(size.ws_row, size.ws_col);
    keypad(stdscr, TRUE); /* curses would only do so once it had misread a key */
    clearok(curscr, TRUE);
    send_bytes(PASTE_MARKS_ON);
    terminal->handlers.redraw(terminal->handlers.context);
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    Terminal *terminal = poll->data;
    const TerminalHandlers *handlers = &terminal->handlers;
    if (status < 0 || (events & UV_DISCONNECT) || !isatty(fileno(terminal->keyboard))) {
        uv_poll_stop(poll);
        handlers->interrupted(handlers->context, SIGHUP);
        return;
    }
    for (Key key; !terminal->lent && input_read(&terminal->input, &key);)
        handlers->key(handlers->context, key);
    handlers->redraw(handlers->context);
}

static void on_signal(uv_signal_t *handle, int signal) {
    Terminal *terminal = handle->data;
    if (signal == SIGTSTP) {
        if (!terminal->lent)
            leave_screen();
        run_suspend_process();
    } else if (signal == SIGWINCH || signal == SIGCONT) {
        if (!terminal->lent)
            enter_screen(terminal);
    } else if (signal != SIGINT || !terminal->lent) {
        terminal->handlers.interrupted(terminal->handlers.context, signal);
    }
}

static void start_handles(Terminal *terminal, uv_loop_t *loop) {
    uv_poll_init(loop, &terminal->poll, fileno(terminal->keyboard));
    terminal->poll.data = terminal;
    uv_poll_start(&terminal->poll, UV_READABLE | UV_DISCONNECT, on_readable);
    for (size_t i = 0; i < COUNT_OF(WATCHED_SIGNALS); i++) {
        uv_signal_init(loop, &terminal->signals[i]);
        terminal->signals[i].data = terminal;
        uv_signal_start(&terminal->signals[i], on_signal, WATCHED_SIGNALS[i]);
    }
    terminal->open_handles = 1 + COUNT_OF(WATCHED_SIGNALS);
}

/* Ctrl-S would otherwise freeze the screen, and with it the loop. */
static void disable_flow_control(void) {
    struct termios modes;
    if (tcgetattr(STDOUT_FILENO, &modes) != 0)
        return;
    modes.c_iflag &= ~(tcflag_t)IXON;
    tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
    def_prog_mode();
}

Terminal *terminal_open(uv_loop_t *loop, bool color, bool ascii, TerminalHandlers handlers,
                        Buf *error) {
    struct termios modes;
    int fd = tcgetattr(STDOUT_FILENO, &modes) == 0 ? open_keyboard() : -1;
    if (fd < 0) {
        buf_printf(error, "cannot open the terminal: %s", strerror(errno));
        return NULL;
    }
    FILE *keyboard = mem_check(fdopen(fd, "r"));
    /* If curses finds the default here, it ignores Ctrl-Z whenever it is drawing, even once the
     * signal is ours. */
    signal(SIGTSTP, SIG_IGN);
    SCREEN *screen = screen_open(keyboard);
    if (!screen) {
        const char *name = getenv("TERM");
        buf_printf(error, "unknown terminal type '%s': try TERM=xterm-256color", name ? name : "");
        fclose(keyboard);
        return NULL;
    }
    Terminal *terminal = mem_alloc(1, sizeof *terminal);
    *terminal =
        (Terminal){.handlers = handlers, .keyboard = keyboard, .screen = screen, .ascii = ascii};
    arm_rescue(&modes);
    input_prepare(&terminal->input);
    disable_flow_control();
    choose_looks(terminal, color);
    send_bytes(PASTE_MARKS_ON);
    start_handles(terminal, loop);
    return terminal;
}

static void on_closed(uv_handle_t *handle) {
    Terminal *terminal = handle->data;
    if (--terminal->open_handles > 0)
        return;
    fclose(terminal->keyboard);
    free(terminal);
}

void terminal_close(Terminal *terminal) {
    if (!terminal->lent)
        leave_screen();
    delscreen(terminal->screen);
    rescue_disarm();
    uv_close((uv_handle_t *)&terminal->poll, on_closed);
    for (size_t i = 0; i < COUNT_OF(WATCHED_SIGNALS); i++)
        uv_close((uv_handle_t *)&terminal->signals[i], on_closed);
}

void terminal_size(const Terminal *terminal, int *columns, int *rows) {
    (void)terminal;
    getmaxyx(stdscr, *rows, *columns);
}

/* Some terminals join or widen an emoji for these and others do not, so the rest of its row would
 * be out of place in one or the other. */
static bool changes_width(uint32_t mark) {
    enum {
        ZERO_WIDTH_JOINER = 0x200d,
        EMOJI_PRESENTATION = 0xfe0f
    };
    return mark == ZERO_WIDTH_JOINER || mark == EMOJI_PRESENTATION;
}

static void put_cell(const Terminal *terminal, int x, int y, const Cell *cell) {
    uint8_t flags = cell->style.flags;
    attr_t attributes = terminal->role_attributes[cell->style.role];
    attributes |= flags & STYLE_BOLD ? A_BOLD : 0;
    attributes |= flags & STYLE_REVERSE ? A_REVERSE : 0;
    attributes |= flags & STYLE_UNDERLINE ? A_UNDERLINE : 0;
    attributes |= flags & STYLE_ITALIC ? A_ITALIC : 0;
    wchar_t text[CELL_MAX_MARKS + 2] = {(wchar_t)cell->code};
    for (int i = 0, len = 1; i < CELL_MAX_MARKS; i++)
        if (!changes_width(cell->marks[i]))
            text[len++] = (wchar_t)cell->marks[i];
    cchar_t shown;
    if (setcchar(&shown, text, attributes, terminal->role_pairs[cell->style.role], NULL) == OK)
        mvadd_wch(y, x, &shown);
}

void terminal_show(Terminal *terminal, Canvas *canvas) {
    if (terminal->lent)
        return;
    if (terminal->ascii)
        canvas_make_ascii(canvas);
    erase();
    for (int y = 0; y < canvas->rows; y++)
        for (int x = 0; x < canvas->columns; x++)
            if (canvas_cell(canvas, x, y)->width_cols)
                put_cell(terminal, x, y, canvas_cell(canvas, x, y));
    move(canvas->caret_y, canvas->caret_x);
    refresh();
    curs_set(canvas->has_caret);
}

int terminal_lend(Terminal *terminal) {
    terminal->lent = true;
    uv_poll_stop(&terminal->poll);
    leave_screen();
    return open_keyboard();
}

void terminal_reclaim(Terminal *terminal) {
    terminal->lent = false;
    uv_poll_start(&terminal->poll, UV_READABLE | UV_DISCONNECT, on_readable);
    enter_screen(terminal);
}
