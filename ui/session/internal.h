/* The session's insides, shared by the files of this folder. */
#pragma once

#include "run/run.h"
#include "ui/input/prompt.h"
#include "ui/session/session.h"
#include "ui/session/watch.h"

typedef enum {
    SEEK_NONE,
    SEEK_STEP,
    SEEK_EVENT,
    SEEK_LINE,
    SEEK_CALLBACK,
    SEEK_TEXT,
    SEEK_BREAKPOINT,
} SeekKind;

/* A search for a step. It is done a slice at a time, and may wait for the program to get there. */
typedef struct {
    SeekKind kind;
    bool forward;
    uint32_t at;       /* the last step looked at; for SEEK_STEP, the one wanted */
    uint32_t position; /* that of the last step looked at, as it was then */
    uint32_t event;    /* for SEEK_EVENT */
    TraceSite site;    /* for SEEK_LINE */
} Seek;

typedef struct {
    const Mode *mode;
    void *self;
} Layer;

typedef struct {
    char *label; /* NULL while nothing is asked */
    Prompt prompt;
    SessionAnswer *answer;
    void *context;
} Question;

/* Work that cannot be sliced. It waits a frame, so that the screen can first say what it is. */
typedef struct {
    void (*work)(Session *session); /* NULL if there is none */
    uint64_t due_ms;                /* 0 until the time is next known */
} Chore;

struct Session {
    uv_loop_t *loop;
    SessionHost host;
    SessionConfig config;
    bool is_recording;
    const char *explore_obstacle; /* NULL if the script can be explored */
    /* What `config.run` borrows once it has been changed here. */
    char *source, *schedule;
    char *edited_copy; /* the temporary file of a script that has none of its own */
    Watch *watch;
    bool watches_end; /* a save leads to the end of the new run */

    /* These are made anew for each run. */
    Family *family;
    Timeline *timeline; /* the one on show */
    Run *run;
    Notes *notes;
    Steps *steps;
    View *view;
    bool grown;        /* the timeline is ahead of the steps */
    bool wanted_whole; /* do not hold the program back */
    Family *previous;  /* the run before, to compare with; may be NULL */

    uint32_t step;
    uint32_t position; /* that step's, when it came on screen */
    bool playing;
    bool following;
    Seek seek;
    Chore chore;
    uint64_t now_ms;
    uint64_t arrived_ms; /* when the step came on screen */
    bool arriving;       /* it has only just, so `arrived_ms` is yet to be set */
    double motion_ms;    /* how long its movement takes; 0 once that is over */

    Canvas canvas;
    ViewSettings settings;
    const ViewMap *map; /* of the last drawing; NULL if there is none */
    bool unfolded;
    bool all_panels;
    Breakpoints breakpoints;
    Buf search;
    Buf rival; /* the name that W was last asked to compare with */

    Layer *layers;
    size_t layer_count, layer_capacity;
    Question question;
    Buf message;
    Buf status, hints;
    Buf save_path;
    bool unsaved;
    bool warned; /* the last key was a quit, refused because of that */
    bool quitting;
};

/* session.c */
/* Runs the program again; on failure it says why, and keeps the old run. */
void session_restart(Session *session);
/* The same after an edit, which leaves any schedule behind: that was for the old script. */
void session_restart_changed(Session *session);
/* Makes the steps anew if the panels or the folding call for others. */
void session_fit_steps(Session *session);
/* Brings the steps up to the timeline, or some way towards it. */
void session_catch_up(Session *session);

/* screen.c */
/* The user's settings with every mode's wishes. */
ViewSettings session_settings(Session *session);

/* playback.c */
void session_step_forward(Session *session);
void session_follow(Session *session);
/* If the steps have yet to be made that far, it gets there when they have. */
void session_go_to_event(Session *session, uint32_t event);
double session_motion(const Session *session);
bool session_must_stop(Session *session, uint32_t step);
/* It says which one, too. */
bool session_meets_breakpoint(Session *session, uint32_t step);

/* seek.c */
void session_seek(Session *session, SeekKind kind, bool forward);
/* Goes to a step that may not have come yet. */
void session_seek_step(Session *session, uint32_t step);
/* Goes to the next time that a line runs, or else to the last. */
void session_seek_line(Session *session, TraceSite site);
/* Returns whether there is more to do without waiting for the program. */
bool session_seek_slice(Session *session);

/* selection.c */
void session_focus(Session *session, PanelId panel);
void session_cycle_focus(Session *session, bool forward);
void session_move_selection(Session *session, int64_t by);
void session_page(Session *session, bool down);
void session_shift_source(Session *session, bool right);
void session_toggle_panel(Session *session, PanelId panel);
void session_mouse(Session *session, Key key);
/* What is selected, or else what the step is about. */
ViewTarget session_target(Session *session);
/* The start of the run that a target is in or leads to, or TIMELINE_NEVER. */
uint32_t session_run_of(const Session *session, ViewTarget target);
void session_jump_to_run(Session *session);
void session_jump_to_origin(Session *session);
/* The selected or marked line of the source panel. Its file is 0 until the trace has named one. */
TraceSite session_shown_site(Session *session);

/* files.c */
void session_edit(Session *session);
void session_save(Session *session);
/* Deletes the temporary file, unless it holds edits that were not taken in. */
void session_drop_edited_copy(Session *session);

/* help.c, why.c, diff.c and explore.c */
void session_open_help(Session *session);
void session_open_why(Session *session);
void session_open_why_before(Session *session);
void session_open_findings(Session *session);
void session_open_diff(Session *session);
void session_open_explore(Session *session);
