/* The stack as it can be noted inside a V8 interrupt, where no JavaScript may run.
 *
 * A spot is a position as V8 gives it, with copies of all that places.c will need to work out its
 * Place later. For a callback that may never let it, spots_guess_place() does without. */
#pragma once

#include "addon/map.h"
#include "addon/v8.h"
#include "base/buf.h"
#include "trace/frames.h"

typedef struct Probe Probe;

/* What the name of a script tells. */
typedef enum {
    SPOT_HIDDEN, /* code with no file, which counts as its caller's */
    SPOT_TRACING,
    SPOT_NODE,
    SPOT_LOADER, /* what finds, transforms and compiles modules, or reads their source maps */
    SPOT_PACKAGE,
    SPOT_USER,
} SpotSort;

typedef struct {
    int id;
    SpotSort sort;
    Buf name;
    Buf source, map_url; /* only of the user's */
    bool sent;
} SpotScript;

typedef struct {
    SpotScript *script;
    V8Location location;
    Buf function;
    bool top_level;
} Spot;

typedef struct {
    /* Innermost first: the user's frames and, above them, the first and last of a package's. */
    const Spot *frames[TRACE_MAX_FRAMES];
    size_t count;
    const Spot *api; /* the function of Node's that frames[0] called, if it called one */
    bool complete;   /* no frame of the user's is left out */
    bool loading;    /* a loader is above all of those */
    bool spawning;   /* `api` is starting a child, and does not wait for its end */
    bool tracing;    /* the top frame is the probe's */
} SpotStack;

typedef struct {
    Buf home;   /* the folder that files are named from */
    Buf folder; /* the probe's own */
    TraceString main_file;
    Map scripts; /* by id */
    Map spots;   /* by position; they are never freed */
} Spots;

/* If the sample comes `late`, a function that is only just being entered is left out. */
void spots_capture(Probe *probe, bool late, SpotStack *stack);
/* The frame, as well as it can be told without JavaScript: a file with a source map has no line. */
TraceFrame spots_guess_frame(Probe *probe, const Spot *spot);
