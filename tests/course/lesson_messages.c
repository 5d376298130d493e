/* lesson_messages SCRIPT...: prints the prose of these lessons as a gettext template. */
#include "notes/translate.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void print_field(const char *name, const char *text) {
    printf("%s \"", name);
    for (; *text; text++) {
        if (strchr("\"\\\n", *text))
            putchar('\\');
        putchar(*text == '\n' ? 'n' : *text);
    }
    puts("\"");
}

static void print_message(void *path, const char *lesson, const char *role, char **text) {
    printf("\n#. %s\n#: %s\n", role, (const char *)path);
    print_field("msgctxt", lesson);
    print_field("msgid", *text);
    print_field("msgstr", "");
}

int main(int argc, char **argv) {
    print_field("msgid", "");
    print_field("msgstr", "Content-Type: text/plain; charset=UTF-8\n");
    for (int i = 1; i < argc; i++) {
        Buf source = {0};
        int status = buf_read_file(&source, argv[i], SIZE_MAX);
        if (status < 0) {
            fprintf(stderr, "cannot read %s: %s\n", argv[i], strerror(-status));
            return 1;
        }
        notes_visit_prose(buf_text(&source), source.len, print_message, argv[i]);
        buf_done(&source);
    }
    return 0;
}
