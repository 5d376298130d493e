#include "cli/manual.h"

#include <stdio.h>
#include <string.h>

enum {
    PAGE_COLS = 79,
    COMMAND_COLS = 35,
    OPTION_COLS = 29,
};

static const char TAGLINE[] = "watch the JavaScript event loop at work";
static const char ABOUT_PROGRAM[] =
    "loopscope runs a script on a real event loop and draws what it observes: the call stack, Web "
    "APIs, the loop's phases, and the microtask and macrotask queues. It also explains why "
    "callbacks ran in the order they did, and records runs to replay or publish.";
static const char ABOUT_FILE[] =
    "FILE is a script (.js, .cjs, .mjs), a recording (.loop), or - for standard input. What "
    "follows -- belongs to the script. A script runs with your rights, as it would under node.";
static const char EXIT_CODES[] =
    "The exit code is 0 when done, even if the script failed; 1 for a finding; 2 for wrong usage "
    "or "
    "unusable input; 3 when stopped at a limit. Only run passes on the script's own code.";

/* Prints `text` from column `at`, wrapped so that later lines start at `indent`. */
static void print_wrapped(const char *text, int at, int indent) {
    if (indent && at >= indent) {
        putchar('\n');
        at = 0;
    }
    at += printf("%*s", indent - at, "");
    while (*text) {
        int len = (int)strcspn(text, " ");
        if (at > indent && at + 1 + len > PAGE_COLS)
            at = printf("\n%*s", indent, "") - 1;
        at += printf("%s%.*s", at > indent ? " " : "", len, text);
        text += len + (text[len] == ' ');
    }
    putchar('\n');
}

static void add_synopsis(Buf *out, const Command *command) {
    buf_printf(out, "loopscope %s%s%s", command->name, *command->name ? " " : "", command->usage);
}

static void add_spelling(Buf *out, const Option *option) {
    if (option->letter)
        buf_printf(out, "-%c, ", option->letter);
    buf_printf(out, "--%s", option->name);
    if (option->type == OPTION_OPTIONAL_PATH)
        buf_printf(out, "[=%s]", option->value);
    else if (option->value)
        buf_printf(out, " %s", option->value);
}

/* Appends each example as a whole command line. */
static void add_examples(Buf *out, const Command *command) {
    for (const char *line = command->examples; *line;) {
        int len = (int)strcspn(line, "\n");
        buf_printf(out, "  %s %.*s\n", cli_program(), len, line);
        line += len + (line[len] == '\n');
    }
}

static void print_options(unsigned commands) {
    const char *heading = NULL;
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_ROW_COUNT; option++) {
        if (option->heading)
            heading = option->heading;
        if (!(option->commands & commands))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        Buf spelling = {0};
        add_spelling(&spelling, option);
        print_wrapped(option->help, printf("  %s", spelling.data), OPTION_COLS);
        buf_done(&spelling);
    }
}

void manual_print_help(const Command *command) {
    Buf text = {0};
    bool whole = command == COMMANDS;
    if (whole) {
        printf("loopscope: %s\n\nUsage:\n", TAGLINE);
        for (const Command *row = COMMANDS; row->name; row++) {
            add_synopsis(&text, row);
            print_wrapped(row->summary, printf("  %s", text.data), COMMAND_COLS + 1);
            buf_truncate(&text, 0);
        }
    } else {
        add_synopsis(&text, command);
        printf("Usage: %s [OPTION]... [-- ARG...]\n\n", text.data);
        print_wrapped(command->details, 0, 0);
        buf_truncate(&text, 0);
    }
    putchar('\n');
    print_wrapped(ABOUT_FILE, 0, 0);
    print_options(whole ? FOR_ALL : command->bit);
    add_examples(&text, command);
    printf("\nExamples:\n%s\n", text.data);
    print_wrapped(EXIT_CODES, 0, 0);
    buf_done(&text);
}

/* Prints one line of roff, or several for text with newlines. */
static void print_roff(const char *request, const char *text) {
    printf("%s\\&", request);
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text != '\n' || text[1])
            putchar(*text);
    }
    putchar('\n');
}

/* Appends the commands that take an option, or the one that does not. */
static void add_scope(Buf *out, const Option *option) {
    unsigned others = FOR_ALL & ~option->commands;
    if (!others)
        return;
    bool one_other = !(others & (others - 1));
    const char *separator = one_other ? " (not for " : " (for ";
    for (const Command *command = COMMANDS; command->name; command++) {
        if ((one_other ? others : option->commands) & command->bit) {
            buf_printf(out, "%s%s", separator, *command->name ? command->name : "the viewer");
            separator = ", ";
        }
    }
    buf_putc(out, ')');
}

static void print_man_option(const Option *option) {
    Buf text = {0};
    add_spelling(&text, option);
    print_roff(".TP\n.B ", text.data);
    buf_truncate(&text, 0);
    buf_puts(&text, option->help);
    /* --manual goes with no command, and has nothing to do with the viewer. */
    if (option->offset != offsetof(Given, manual))
        add_scope(&text, option);
    print_roff("", text.data);
    buf_done(&text);
}

void manual_print_man_page(void) {
    Buf text = {0};
    printf(".TH LOOPSCOPE 1 \"\" \"loopscope " LOOPSCOPE_VERSION "\" \"User Commands\"\n"
           ".SH NAME\nloopscope \\- %s\n.SH SYNOPSIS\n.B loopscope\n"
           "[\\fICOMMAND\\fR] [\\fIOPTION\\fR]... [\\fIFILE\\fR] [\\-\\- \\fIARG\\fR...]\n",
           TAGLINE);
    print_roff(".SH DESCRIPTION\n", ABOUT_PROGRAM);
    print_roff(".PP\n", ABOUT_FILE);
    puts(".SH COMMANDS");
    for (const Command *command = COMMANDS; command->name; command++) {
        add_synopsis(&text, command);
        print_roff(".TP\n.B ", text.data);
        print_roff("", command->details);
        buf_truncate(&text, 0);
    }
    puts(".SH OPTIONS");
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_ROW_COUNT; option++) {
        if (option->heading)
            print_roff(".SS ", option->heading);
        else
            print_man_option(option);
    }
    print_roff(".SH EXIT STATUS\n", EXIT_CODES);
    puts(
        ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nturns colour off\n"
        ".TP\n.B XDG_STATE_HOME\nwhere the list keeps the finished lessons, in loopscope/finished\n"
        ".TP\n.B VISUAL, EDITOR\nwhat the viewer edits a script with (vi)\n"
        ".TP\n.B TMPDIR\nwhere a long trace is kept while it is open (/var/tmp)");
    for (const Command *command = COMMANDS; command->name; command++)
        add_examples(&text, command);
    print_roff(".SH EXAMPLES\n.nf\n", text.data);
    puts(".fi\n.SH SEE ALSO\n.BR node (1)");
    buf_done(&text);
}
