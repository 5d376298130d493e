#include "ui/term/input.h"

#include "base/mem.h"

#include <curses.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>
#include <wchar.h>

enum {
    PASTE_BEGINS = KEY_MAX + 1000,
    PASTE_ENDS,
    /* A lone Esc blocks the loop for this long, in case it starts a longer key. */
    ESCAPE_DELAY_MS = 25,
    ASCII_DELETE = 0x7f,
    /* Stands for input that is no character, as it does when Node reads a file. */
    REPLACEMENT = 0xfffd,
    /* What decode() returns, as u8_mbtoucr() does. */
    DECODE_INVALID = -1,
    DECODE_INCOMPLETE = -2,
};

/* $TERM often names another terminal than the one at hand, and vt100 knows none of these keys. */
static void define_common_keys(void) {
    static const struct {
        const char *bytes;
        int code;
    } keys[] = {
        {"\033[1~", KEY_HOME}, {"\033[H", KEY_HOME}, {"\033OH", KEY_HOME},   {"\033[4~", KEY_END},
        {"\033[F", KEY_END},   {"\033OF", KEY_END},  {"\033[5~", KEY_PPAGE}, {"\033[6~", KEY_NPAGE},
        {"\033[3~", KEY_DC},   {"\033[Z", KEY_BTAB}, {"\033[A", KEY_UP},     {"\033[B", KEY_DOWN},
        {"\033[C", KEY_RIGHT}, {"\033[D", KEY_LEFT},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (key_defined(keys[i].bytes) == 0)
            define_key(keys[i].bytes, keys[i].code);
}

/* The C locale, which is also what one that is not installed comes to, has no character past ASCII.
 * A terminal that sends one all the same is taken to speak UTF-8, as scripts do. */
static bool speaks_utf8(void) {
    const char *codeset = nl_langinfo(CODESET);
    return strcmp(codeset, "UTF-8") == 0 || strcmp(codeset, "ANSI_X3.4-1968") == 0 ||
           strstr(codeset, "ASCII");
}

void input_prepare(Input *input) {
    *input = (Input){.utf8 = speaks_utf8(), .put_back = ERR};
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    define_common_keys();
    define_key("\033[200~", PASTE_BEGINS);
    define_key("\033[201~", PASTE_ENDS);
}

static Key read_mouse(void) {
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return (Key){0};
    Key key = {.x = mouse.x, .y = mouse.y};
    if (mouse.bstate & BUTTON1_PRESSED)
        key.code = KEYCODE_CLICK;
    else if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        key.code = mouse.bstate & BUTTON4_PRESSED ? KEYCODE_WHEEL_UP : KEYCODE_WHEEL_DOWN;
    return key;
}

static Key from_function_key(Input *input, uint32_t code) {
    static const uint32_t pairs[][2] = {
        {KEY_LEFT, KEYCODE_LEFT},     {KEY_RIGHT, KEYCODE_RIGHT},
        {KEY_UP, KEYCODE_UP},         {KEY_DOWN, KEYCODE_DOWN},
        {KEY_HOME, KEYCODE_HOME},     {KEY_END, KEYCODE_END},
        {KEY_PPAGE, KEYCODE_PAGE_UP}, {KEY_NPAGE, KEYCODE_PAGE_DOWN},
        {KEY_BTAB, KEYCODE_BACK_TAB}, {KEY_DC, KEYCODE_DELETE},
        {KEY_ENTER, KEYCODE_ENTER},   {KEY_BACKSPACE, KEYCODE_BACKSPACE},
    };
    if (code == KEY_MOUSE)
        return read_mouse();
    if (code == PASTE_BEGINS || code == PASTE_ENDS)
        input->pasting = code == PASTE_BEGINS;
    else if (input->pasting && code != KEY_RESIZE)
        return (Key){.code = REPLACEMENT, .pasted = true};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == code)
            return (Key){.code = pairs[i][1]};
    return (Key){0};
}

static Key from_character(Input *input, uint32_t code) {
    bool ends_crlf = input->pasting && input->after_return && code == '\n';
    input->after_return = code == '\r';
    if (code == '\r')
        code = KEYCODE_ENTER;
    else if (!input->pasting && (code == ASCII_DELETE || code == '\b'))
        code = KEYCODE_BACKSPACE;
    else if (input->pasting && code == '\0')
        code = REPLACEMENT;
    return (Key){.code = ends_crlf ? 0 : code, .pasted = input->pasting};
}

static int decode(const Input *input, uint32_t *code) {
    if (input->utf8)
        return u8_mbtoucr(code, input->bytes, input->byte_count);
    wchar_t wide = 0;
    size_t len = mbrtowc(&wide, (const char *)input->bytes, input->byte_count, &(mbstate_t){0});
    *code = (uint32_t)wide;
    return (int)len;
}

/* Takes a byte or a function key. What breaks a character off is put back, to be read afresh. */
static Key take(Input *input, int got) {
    bool begun = input->byte_count > 0;
    if (got > UCHAR_MAX && !begun)
        return from_function_key(input, (uint32_t)got);
    uint32_t code = 0;
    int outcome = DECODE_INVALID;
    if (got <= UCHAR_MAX && input->byte_count < sizeof input->bytes) {
        input->bytes[input->byte_count++] = (uint8_t)got;
        outcome = decode(input, &code);
    }
    if (outcome == DECODE_INCOMPLETE)
        return (Key){0};
    input->byte_count = 0;
    if (outcome == DECODE_INVALID && begun)
        input->put_back = got;
    return from_character(input, outcome == DECODE_INVALID ? REPLACEMENT : code);
}

/* get_wch() would not do: it drops what the locale cannot decode, and some of what follows. */
bool input_read(Input *input, Key *key) {
    do {
        int got = input->put_back != ERR ? input->put_back : getch();
        input->put_back = ERR;
        if (got == ERR)
            return false;
        *key = take(input, got);
    } while (!key->code);
    return true;
}
