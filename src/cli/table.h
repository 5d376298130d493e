/* The commands and options, as data. The parser, --help, the man page and the shell completions are
 * all made from these tables. */
#pragma once

#include "cli/cli.h"

typedef enum {
    FOR_VIEW = 1 << 0,
    FOR_RUN = 1 << 1,
    FOR_TRACE = 1 << 2,
    FOR_RECORD = 1 << 3,
    FOR_WHY = 1 << 4,
    FOR_FINDINGS = 1 << 5,
    FOR_DIFF = 1 << 6,
    FOR_EXPLORE = 1 << 7,
    FOR_EXPORT = 1 << 8,
    FOR_OUTLINE = 1 << 9,
    FOR_ALL = (1 << 10) - 1,
} CommandBit;

typedef struct {
    const char *name; /* "" for the viewer; NULL ends the table */
    CommandBit bit;
    int (*run)(const CliArgs *args);
    int min_operands, max_operands; /* after FILE */
    bool refuses_recording;
    const char *usage;
    const char *summary;
    const char *details;
    const char *examples; /* lines, without the program's name */
} Command;

/* What the options are parsed into: the arguments, and what goes into working them out. */
typedef struct {
    CliArgs args;
    const char *eval;
    const char *node; /* "" for a bare --node */
    bool browser;
    bool builtin;
    int clock;
    int detail;
    int against;
    int color;
    int language;
    int manual;
    const char *size;
    const char *notes_path;
    const char **clicks;
    double last_s; /* 0 where not given */
    /* Negative where not given. */
    double max_events, max_time_s, max_output_mb, max_memory_mb, max_script_mb, max_processes;
    bool help;
    bool version;
} Given;

/* A choice is stored as its place in the option's `value`, from 1. */
enum {
    COLOR_AUTO = 1,
    COLOR_ALWAYS,
    COLOR_NEVER,
};
enum {
    AGAINST_NODE = 1,
    AGAINST_BROWSER,
};
enum {
    MANUAL_MAN = 1,
    MANUAL_BASH,
    MANUAL_ZSH,
};

typedef enum {
    OPTION_FLAG,          /* bool */
    OPTION_TEXT,          /* const char * */
    OPTION_PATH,          /* const char * */
    OPTION_OPTIONAL_PATH, /* const char * */
    OPTION_LIST,          /* const char **, ended by NULL */
    OPTION_CHOICE,        /* int */
    OPTION_COUNT,         /* uint64_t, from 1 */
    OPTION_STEP,          /* uint64_t, from 0 */
    OPTION_FACTOR,        /* double, above 0 */
    OPTION_LIMIT,         /* double, from 0 */
} OptionType;

typedef struct {
    const char *heading; /* starts a group of options; the row has nothing else */
    const char *name;
    const char *value; /* "FILE", or the choices as "a|b" */
    OptionType type;
    unsigned commands;
    size_t offset; /* within Given */
    const char *help;
    char letter;
} Option;

extern const Command COMMANDS[];
extern const Option OPTIONS[];
extern const size_t OPTION_ROW_COUNT;
