#include "cli/table.h"

#include "base/mem.h"
#include "explore/explore.h"
#include "language_codes.h"

// clang-format off
const Command COMMANDS[] = {
    {"", FOR_VIEW, command_view, 0, 0, false, "[FILE]",
     "watch it run; with no FILE, the lessons",
     "Opens the viewer, paused before the first step; press ? there for the keys. With no FILE it "
     "lists the examples and lessons, and has a place to paste code; with a folder, it lists the "
     "lessons in that. With no terminal, or with --json, it acts as trace.",
     "app.js\n--node server.js -- --port 3000\n--node -- npm test\n--browser page.js --click save"},
    {"run", FOR_RUN, command_run, 0, 0, true, "FILE",
     "only its output and exit code, like node",
     "Runs the script and passes its output through untouched. The exit code is the script's. There "
     "is no limit on events, time or output unless one is given.",
     "run app.js -- first second"},
    {"trace", FOR_TRACE, command_trace, 0, 0, false, "FILE",
     "the callbacks in the order they ran",
     "Lists each callback with its time, phase, origin and output, and then any findings. With "
     "--json it prints every event, one object a line.",
     "trace app.js\ntrace --json -e 'setTimeout(() => {}, 0)'"},
    {"record", FOR_RECORD, command_record, 0, 0, false, "FILE -o OUT.loop",
     "save a recording, sources included",
     "Saves the run in one file that opens without the script or Node. It holds the source, the "
     "output and the values of variables, so think before you share it. With --until-fail, a failing "
     "run goes to OUT.loop and a passing one to OUT.pass.loop, and the exit code is 1 if any failed.",
     "record app.js -o app.loop\nrecord --until-fail 50 -o flaky.loop --node -- npm test"},
    {"outline", FOR_OUTLINE, command_outline, 0, 0, false, "FILE",
     "its processes, tests and requests",
     "Lists each process and worker thread, with its tests and the requests that it served: when "
     "each began, how long it took and how it ended. --only takes an id or a name from this list.",
     "outline --node -- npm test\noutline server.loop --json"},
    {"why", FOR_WHY, command_why, 1, 2, false, "FILE A [B]",
     "why A ran when it did, or before B",
     "For A alone, gives what scheduled it and what it waited behind. For two, gives the rule that "
     "decided, and whether the order is guaranteed or a matter of timing. Each is printed text, a "
     "function's name, FILE:LINE or an @id from trace; add #N for the Nth match.",
     "why app.js saved\nwhy app.js connect query --require-guaranteed"},
    {"findings", FOR_FINDINGS, command_findings, 0, 0, false, "FILE",
     "starvation, blocking, races, lost promises",
     "Names and explains the trouble that the run shows, each with its line. The exit code is 1 if "
     "there is any.",
     "findings app.js"},
    {"diff", FOR_DIFF, command_diff, 0, 1, false, "FILE FILE",
     "where two runs first part, and why",
     "Shows two runs side by side from where they first part. With --against, it runs one script "
     "both ways. The exit code is 1 if they differ.",
     "diff good.loop bad.loop\ndiff app.js --against node"},
    {"explore", FOR_EXPLORE, command_explore, 0, 0, true, "FILE",
     "make a race happen, and replay it",
     "Runs the program many times, side effects and all, under the schedules that real timing "
     "allows, and lists each distinct outcome with a schedule that replays it. With --node it holds "
     "real operations back, and says which test failed, what was slow and which callbacks swapped. "
     "With -o, a failing run goes to OUT.loop and a passing one to OUT.pass.loop. The exit code is "
     "1 if there are several outcomes, and 0 only if the search finished.",
     "explore app.js\nexplore -o flaky.loop --node -- npm test"},
    {"export", FOR_EXPORT, command_export, 0, 0, false, "FILE -o OUT",
     "publish as .html, .svg, .cast or .json",
     "The extension of OUT chooses: .html is one offline page that plays and steps, .svg an "
     "animation or a still, .cast an asciicast, and .json a trace for Perfetto.",
     "export lesson.js -o lesson.html\nexport app.loop -o step.svg --at 12 --size 100x30"},
    {0},
};

#define AT(member) offsetof(Given, member)
#define QUOTE(text) #text
#define DEFAULT(macro) QUOTE(macro)

const Option OPTIONS[] = {
    {.heading = "What runs, and where"},
    {NULL, "eval", "CODE", OPTION_TEXT, FOR_ALL, AT(eval), "run CODE in place of FILE", 'e'},
    {NULL, "node", "PATH", OPTION_OPTIONAL_PATH, FOR_ALL, AT(node),
     "trace your own Node, with packages and all; with no FILE, what follows -- is a whole command", 0},
    {NULL, "browser", NULL, OPTION_FLAG, FOR_ALL, AT(browser), "use a browser's event loop", 0},
    {NULL, "builtin", NULL, OPTION_FLAG, FOR_ALL, AT(builtin),
     "stay on the built-in loop; otherwise a script that needs Node or a browser starts again there", 0},
    {NULL, "click", "ID", OPTION_LIST, FOR_ALL, AT(clicks),
     "in the browser, click this element once the script has run, or with ID@MS at that time; may be repeated", 0},
    {NULL, "type", "ID=TEXT", OPTION_LIST, FOR_ALL, AT(clicks),
     "in the browser, type into this field, in turn with the clicks or at @MS; \\n is Enter", 0},
    {NULL, "clock", "virtual|real", OPTION_CHOICE, FOR_ALL & ~FOR_EXPLORE, AT(clock),
     "virtual (the default) skips waits and gives the same trace each time", 0},
    {NULL, "detail", "full|tasks", OPTION_CHOICE, FOR_ALL, AT(detail),
     "tasks leaves out calls and lines, and is much faster", 0},
    {NULL, "last", "SECONDS", OPTION_FACTOR, FOR_VIEW | FOR_RECORD, AT(last_s),
     "keep only this much of the past, so that a server can be watched for as long as it runs", 0},
    {NULL, "schedule", "S", OPTION_TEXT, FOR_ALL & ~FOR_EXPLORE, AT(args.run.schedule),
     "replay one of the schedules that explore lists", 0},
    {NULL, "slack", "MS", OPTION_COUNT, FOR_VIEW | FOR_WHY | FOR_EXPLORE, AT(args.search.slack_ms),
     "how late exploring lets one result be (" DEFAULT(EXPLORE_DEFAULT_SLACK_MS) ")", 0},

    {.heading = "Results"},
    {NULL, "output", "OUT", OPTION_PATH, FOR_RECORD | FOR_EXPORT | FOR_EXPLORE, AT(args.output_path),
     "the file to write", 'o'},
    {NULL, "json", NULL, OPTION_FLAG,
     FOR_VIEW | FOR_TRACE | FOR_WHY | FOR_FINDINGS | FOR_DIFF | FOR_EXPLORE | FOR_OUTLINE, AT(args.json),
     "print JSON, one object a line", 0},
    {NULL, "only", "PART", OPTION_TEXT, FOR_ALL & ~(FOR_RUN | FOR_RECORD | FOR_EXPLORE), AT(args.only),
     "just this process, test or request: an id from outline, or some of its name; or all", 0},
    {NULL, "all", NULL, OPTION_FLAG, FOR_VIEW | FOR_TRACE | FOR_WHY | FOR_EXPORT,
     AT(args.all), "show the work of Node and node_modules too", 0},
    {NULL, "require-guaranteed", NULL, OPTION_FLAG, FOR_WHY, AT(args.require_guaranteed),
     "exit 1 unless A must come before B", 0},
    {NULL, "against", "node|browser", OPTION_CHOICE, FOR_DIFF, AT(against),
     "compare the built-in loop with your Node, or with the browser model", 0},
    {NULL, "until-fail", "N", OPTION_COUNT, FOR_RECORD, AT(args.until_fail),
     "run up to N times, to catch one failing and one passing run", 0},
    {NULL, "notes", "OLD.loop", OPTION_PATH, FOR_VIEW | FOR_RECORD | FOR_EXPORT, AT(notes_path),
     "carry over the notes that were written in an earlier recording", 0},

    {.heading = "The screen"},
    {NULL, "play", NULL, OPTION_FLAG, FOR_VIEW, AT(args.play), "start playing at once", 0},
    {NULL, "predict", NULL, OPTION_FLAG, FOR_VIEW, AT(args.predict),
     "stop before each callback and ask which runs next", 0},
    {NULL, "watch", NULL, OPTION_FLAG, FOR_VIEW, AT(args.watch),
     "run again whenever the script is saved", 0},
    {NULL, "speed", "X", OPTION_FACTOR, FOR_VIEW | FOR_EXPORT, AT(args.speed),
     "play X times as fast", 0},
    {NULL, "color", "auto|always|never", OPTION_CHOICE, FOR_VIEW, AT(color),
     "auto (the default) heeds NO_COLOR", 0},
    {NULL, "lang", LANGUAGE_CODES, OPTION_CHOICE, FOR_ALL & ~(FOR_RUN | FOR_RECORD), AT(language),
     "the language; otherwise the locale's for the viewer and exports, and English for reports", 0},
    {NULL, "ascii", NULL, OPTION_FLAG, FOR_VIEW | FOR_EXPORT, AT(args.ascii),
     "draw with ASCII only", 0},
    {NULL, "size", "COLSxROWS", OPTION_TEXT, FOR_EXPORT, AT(size), "the size of the screen", 0},
    {NULL, "at", "STEP", OPTION_STEP, FOR_EXPORT, AT(args.at_step), "a still of this step", 0},
    {NULL, "from", "STEP", OPTION_STEP, FOR_EXPORT, AT(args.from_step), "start at this step", 0},
    {NULL, "to", "STEP", OPTION_STEP, FOR_EXPORT, AT(args.to_step), "end at this step", 0},

    {.heading = "Limits (0 lifts one)"},
    {NULL, "max-events", "N", OPTION_LIMIT, FOR_ALL, AT(max_events),
     "events in a run (" DEFAULT(RUN_DEFAULT_MAX_EVENTS) "; "
     DEFAULT(RUN_DEFAULT_MAX_EXPORT_EVENTS) " for export)", 0},
    {NULL, "max-time", "SECONDS", OPTION_LIMIT, FOR_ALL, AT(max_time_s),
     "real time for a run (" DEFAULT(RUN_DEFAULT_MAX_TIME_S) "; "
     DEFAULT(RUN_DEFAULT_MAX_REAL_TIME_S) " with --node or --clock real)", 0},
    {NULL, "max-output", "MB", OPTION_LIMIT, FOR_ALL, AT(max_output_mb),
     "what the script prints (" DEFAULT(RUN_DEFAULT_MAX_OUTPUT_MB) ")", 0},
    {NULL, "max-memory", "MB", OPTION_LIMIT, FOR_ALL, AT(max_memory_mb),
     "the script's memory on the built-in loop (" DEFAULT(RUN_DEFAULT_MAX_MEMORY_MB) ")", 0},
    {NULL, "max-script", "MB", OPTION_LIMIT, FOR_ALL, AT(max_script_mb),
     "the size of a script (" DEFAULT(RUN_DEFAULT_MAX_SCRIPT_MB) ")", 0},
    {NULL, "max-processes", "N", OPTION_LIMIT, FOR_ALL & ~FOR_RUN, AT(max_processes),
     "processes and threads that --node traces (" DEFAULT(RUN_DEFAULT_MAX_PROCESSES) ")", 0},
    {NULL, "max-runs", "N", OPTION_COUNT, FOR_WHY | FOR_EXPLORE, AT(args.search.max_runs),
     "runs that explore tries (" DEFAULT(EXPLORE_DEFAULT_MAX_RUNS) "; "
     DEFAULT(EXPLORE_DEFAULT_MAX_NODE_RUNS) " with --node; cannot be lifted)", 0},

    {.heading = "About"},
    {NULL, "help", NULL, OPTION_FLAG, FOR_ALL, AT(help), "this text, or a command's own", 'h'},
    {NULL, "version", NULL, OPTION_FLAG, FOR_ALL, AT(version), "the version", 'V'},
    {NULL, "manual", "man|bash|zsh", OPTION_CHOICE, FOR_VIEW, AT(manual),
     "print the man page, or completions for a shell", 0},
};
// clang-format on

const size_t OPTION_ROW_COUNT = COUNT_OF(OPTIONS);
