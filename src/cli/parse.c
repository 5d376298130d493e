#include "cli/parse.h"

#include "base/mem.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPERAND = 1,          /* what getopt gives for one, when its letters start with "-" */
    FIRST_ROW_CODE = 256, /* above every letter */
};

/* Large enough for any use, and small enough to scale to bytes or milliseconds. */
static const double MAX_NUMBER = 1e12;

static int set_choice(const Option *option, const char *text, int *choice) {
    const char *word = option->value;
    for (int place = 1; *word; place++) {
        size_t len = strcspn(word, "|");
        if (len == strlen(text) && strncmp(word, text, len) == 0) {
            *choice = place;
            return 0;
        }
        word += len + (word[len] == '|');
    }
    return cli_fail("--%s takes %s, not '%s'", option->name, option->value, text);
}

static int set_number(const Option *option, const char *text, void *target) {
    char *end = NULL;
    double number = strtod(text, &end);
    bool valid = end != text && !*end && number >= 0 && number <= MAX_NUMBER;
    if (option->type == OPTION_COUNT || option->type == OPTION_STEP) {
        int least = option->type == OPTION_COUNT;
        if (!valid || number < least || number != (double)(uint64_t)number)
            return cli_fail("--%s takes a whole number from %d, not '%s'", option->name, least,
                            text);
        *(uint64_t *)target = (uint64_t)number;
        return 0;
    }
    bool positive = option->type == OPTION_FACTOR;
    if (!valid || (positive && number == 0))
        return cli_fail("--%s takes a number %s 0, not '%s'", option->name,
                        positive ? "above" : "from", text);
    *(double *)target = number;
    return 0;
}

static int set_option(Given *given, const Option *option, const char *text) {
    void *target = (char *)given + option->offset;
    switch (option->type) {
    case OPTION_FLAG:
        *(bool *)target = true;
        return 0;
    case OPTION_TEXT:
    case OPTION_PATH:
    case OPTION_OPTIONAL_PATH:
        *(const char **)target = text ? text : "";
        return 0;
    case OPTION_LIST: {
        if (strchr(option->value, '=') && !strchr(text, '='))
            return cli_fail("--%s takes %s, not '%s'", option->name, option->value, text);
        const char **slot = *(const char ***)target;
        while (*slot)
            slot++;
        *slot = text;
        return 0;
    }
    case OPTION_CHOICE:
        return set_choice(option, text, target);
    default:
        return set_number(option, text, target);
    }
}

/* getopt's view of the table: returns the long options, and appends the letters. */
static struct option *describe_options(Buf *letters) {
    struct option *longs = mem_alloc(OPTION_ROW_COUNT + 1, sizeof *longs);
    struct option *next = longs;
    buf_puts(letters, "-:");
    for (size_t row = 0; row < OPTION_ROW_COUNT; row++) {
        const Option *option = &OPTIONS[row];
        if (option->heading)
            continue;
        int argument = option->value ? required_argument : no_argument;
        if (option->type == OPTION_OPTIONAL_PATH)
            argument = optional_argument;
        *next++ = (struct option){option->name, argument, NULL, FIRST_ROW_CODE + (int)row};
        if (option->letter)
            buf_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    return longs;
}

static const Option *find_option(int code) {
    if (code >= FIRST_ROW_CODE)
        return &OPTIONS[code - FIRST_ROW_CODE];
    for (size_t row = 0; code && row < OPTION_ROW_COUNT; row++)
        if (OPTIONS[row].letter == code)
            return &OPTIONS[row];
    return NULL;
}

static int refuse_option(int code, const char *typed) {
    const Option *option = find_option(optopt);
    if (option && code == ':')
        return cli_fail("--%s needs a value: --%s %s", option->name, option->name, option->value);
    if (option)
        return cli_fail("--%s takes no value", option->name);
    return cli_fail("unknown option %s (see --help; a script's own options go after --)", typed);
}

static void add_operand(CommandLine *line, const char *word) {
    bool may_be_command = line->command == COMMANDS && line->operand_count == 0;
    for (const Command *command = COMMANDS + 1; may_be_command && command->name; command++) {
        if (strcmp(command->name, word) == 0) {
            line->command = command;
            return;
        }
    }
    line->operands[line->operand_count++] = word;
}

static int check_options_apply(const CommandLine *line, const bool *seen) {
    const Command *command = line->command;
    for (size_t row = 0; row < OPTION_ROW_COUNT; row++) {
        if (!seen[row] || (OPTIONS[row].commands & command->bit))
            continue;
        const Command *fitting = COMMANDS;
        while (!(OPTIONS[row].commands & fitting->bit))
            fitting++;
        return cli_fail("--%s does not apply to %s (see %s %s%s--help)", OPTIONS[row].name,
                        *command->name ? command->name : "the viewer", cli_program(), fitting->name,
                        *fitting->name ? " " : "");
    }
    return 0;
}

int parse_command_line(CommandLine *line, int argc, char **argv) {
    *line = (CommandLine){
        .command = COMMANDS,
        .operands = mem_alloc((size_t)argc, sizeof(char *)),
        .given = {.args = {.run = run_options_default(),
                           .speed = 1,
                           .at_step = CLI_NO_STEP,
                           .from_step = CLI_NO_STEP,
                           .to_step = CLI_NO_STEP},
                  .clicks = mem_alloc((size_t)argc, sizeof(char *)),
                  .max_events = -1,
                  .max_time_s = -1,
                  .max_output_mb = -1,
                  .max_memory_mb = -1,
                  .max_script_mb = -1,
                  .max_processes = -1},
    };
    Buf letters = {0};
    struct option *longs = describe_options(&letters);
    bool *seen = mem_alloc(OPTION_ROW_COUNT, sizeof *seen);
    int status = 0;
    while (status == 0) {
        const char *typed = argv[optind];
        int code = getopt_long(argc, argv, letters.data, longs, NULL);
        const Option *option = find_option(code);
        if (code == -1)
            break;
        if (code == OPERAND) {
            add_operand(line, optarg);
        } else if (option) {
            seen[option - OPTIONS] = true;
            status = set_option(&line->given, option, optarg);
        } else {
            status = refuse_option(code, typed);
        }
    }
    line->given.args.argv = argv;
    line->given.args.run.args = (const char *const *)argv + optind;
    if (status == 0 && !line->given.help)
        status = check_options_apply(line, seen);
    free(seen);
    free(longs);
    buf_done(&letters);
    return status;
}

void parse_done(CommandLine *line) {
    free(line->operands);
    free(line->given.clicks);
}
