/* Publishing a finished trace, with no terminal. What it shows, the viewer's panels drew. */
#pragma once

#include "notes/notes.h"
#include "outline/outline.h"
#include "playback/steps.h"

typedef enum {
    EXPORT_NONE,
    EXPORT_HTML,
    EXPORT_SVG,
    EXPORT_CAST,
    EXPORT_PERFETTO
} ExportFormat;

enum {
    /* The most that a page, an animation or a cast holds: some twenty minutes of watching. */
    EXPORT_MAX_STEPS = 2000
};

typedef struct {
    ExportFormat format;
    int columns, rows;
    double speed;
    uint32_t from_step, to_step; /* both included; TIMELINE_NEVER for the last */
    bool still;                  /* one picture, of `from_step` */
    bool unfolded;               /* repeats and Node's own work are steps too */
    bool ascii;
    TracePart part;      /* the test or request whose steps to take, or 0 */
    const char *process; /* the timeline's name, if the user has picked it out of a run */
    bool is_terminal;
    const Outline *whole; /* if set, a .json holds every member of this run instead */
} ExportOptions;

typedef enum {
    EXPORT_OK = 0,
    EXPORT_CUT = 1, /* written, but only up to EXPORT_MAX_STEPS */
    EXPORT_FAILED = -1,
} ExportStatus;

/* The format that the extension of `path` names. */
ExportFormat export_format_of(const char *path);
/* Returns -1 with the reason in `error` if `path` leads to a file that is no export in this format,
 * such as package.json or someone's own page; otherwise 0. export_write() checks this too. */
int export_check_overwrite(const char *path, ExportFormat format, Buf *error);
/* Unless it returns EXPORT_OK, `message` says why. After EXPORT_FAILED `path` is as it was. */
ExportStatus export_write(const Timeline *timeline, const Notes *notes, ExportOptions options,
                          const char *path, Buf *message);
