/* Where a frame or a function is, and whose code that is. preload/scripts.js works out each answer,
 * source maps included; this remembers them, so that a place seen before costs one lookup. */
#pragma once

#include "addon/map.h"
#include "addon/spots.h"
#include "addon/v8.h"
#include "trace/event.h"

typedef struct Probe Probe;

/* preload/scripts.js has the same list. */
typedef enum {
    OWNER_PROBE, /* and all else that is left out of the stack */
    OWNER_NODE,
    OWNER_SCHEDULER, /* the part of Node that is setTimeout, process.nextTick and their like */
    OWNER_DRAIN,     /* its functions that run the microtask queue; known only for a whole Place */
    OWNER_LOADER,    /* the part of Node that runs a module's body */
    OWNER_PACKAGE,
    OWNER_USER,
} Owner;

typedef struct Place {
    Owner owner;
    TraceString name; /* the function's; for a frame of Node's, as the user calls it: "fs.stat" */
    TraceString excerpt; /* of a function of the user's that has no name */
    TraceSite site;      /* none in Node's own code */
    bool top_level;      /* in no function, but in a module's body; set once a sample shows that */
    bool is_rewritten;   /* in code that tells of its own calls; see lines.h */
    /* There, the function that it is in, or is. Of a sampled frame, only one that can await. */
    const struct Place *function;
    bool pauses;       /* it is async, or a generator */
    bool yields_later; /* it is an async generator */
    TraceAgent makes;  /* what makes a promise when one is made here, once that is known */
    TraceString makes_with;
} Place;

/* Most callbacks are the very functions that were seen just before. */
typedef struct {
    uintptr_t address;
    uint64_t collections; /* the count of those, for which the address holds */
    const Place *place;
} KnownFunction;

enum {
    PLACES_RECENT = 256
};

typedef struct {
    napi_ref describe;
    napi_ref locate;
    napi_ref name_call;
    napi_ref text_of;
    Map scripts;   /* by script id */
    Map frames;    /* Places, by position */
    Map functions; /* likewise */
    Map calls;     /* by the position of the call, mixed with that of the frame that it led to */
    Map kept;
    KnownFunction recent[PLACES_RECENT];
} Places;

/* Tells the preload of a script that no frame may ever be in. `source` may be NULL. */
void places_learn_script(Probe *probe, V8Script script, napi_value source);
/* Cheaper than places_of_frame(), but blind to a source map that says otherwise. */
Owner places_owner_of_frame(Probe *probe, V8Handle *frame);
/* Places are never freed. NULL if there is no stack left to work it out with. */
Place *places_of_frame(Probe *probe, V8Handle *frame);
/* The same for a frame of Node's, named as the code in `caller` would know it. */
const Place *places_of_call(Probe *probe, V8Handle *frame, V8Handle *caller);
/* Also NULL for a built-in function, and for what is no function. */
const Place *places_of_function(Probe *probe, napi_value function);
/* Gives a number for a place that the preload has worked out, by which it can name it from then on.
 * One that is in no function is its own. */
uint32_t places_add(Probe *probe, Place facts);
const Place *places_kept(Probe *probe, uint64_t number);

/* The same three for a frame that was noted earlier. Ask for its owner first. */
Owner places_owner_of_spot(Probe *probe, const Spot *spot);
Place *places_of_spot(Probe *probe, const Spot *spot);
TraceString places_name_of_call(Probe *probe, const Spot *spot, const Spot *caller);
/* A key for a position, never 0. */
uint64_t places_key(int script_id, V8Location location);

static inline bool places_is_user(const Place *place) {
    return place && place->owner == OWNER_USER;
}
