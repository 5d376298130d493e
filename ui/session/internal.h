/* The session's insides, shared by the files of this folder. */
#pragma once

#include "run/hosts.h"
#include "run/run.h"
#include "ui/input/prompt.h"
#include "ui/overview/overview.h"
#include "ui/session/session.h"
#include "ui/session/watch.h"

#define SESSION_NO_MEMBER UINT32_MAX

typedef enum {
    SEEK_NONE,
    SEEK_STEP,
    SEEK_EVENT,
    SEEK_LINE,
    SEEK_CALLBACK,
    SEEK_TEXT,
    SEEK_BREAKPOINT,
    SEEK_AWAIT, /* a mode does the looking */
} SeekKind;

/* A search for a step. It is done a slice at a time, and may wait for the program to get there. */
typedef struct {
    SeekKind kind;
    bool forward;
    uint32_t at;        /* the last step looked at; for SEEK_STEP, the one wanted */
    uint32_t position;  /* that of the last step looked at, as it was then */
    uint32_t event;     /* for SEEK_EVENT */
    TraceSite site;     /* for SEEK_LINE */
    bool stays_in_past; /* it began there, and going on to the present would lose that */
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

typedef struct Chore Chore;

typedef enum {
    CHORE_ANSWER, /* it may read the family and the timeline, but not the view */
    CHORE_SAVE,   /* it may only write out the family */
} ChoreKind;

typedef void ChoreWork(Session *session, void *context);

/* The outline's screen. What is selected and filtered outlasts a visit to a part. */
typedef struct {
    Outline *rows;  /* NULL until first needed */
    bool stale;     /* the family has grown since */
    bool is_behind; /* it has yet to read all that was there then */
    uint64_t updated_ms;
    Overview overview;
    Prompt filter;
    bool typing;
    bool shown;
    bool is_home;   /* Esc leads to it, rather than away */
    bool undecided; /* the recording may yet turn out to have parts */
} OutlineScreen;

/* A part as another run would have it, where its id may differ. All zeros is none. */
typedef struct {
    char *name;
    TracePartKind kind;
    size_t nth; /* among its namesakes, from 0 */
} Likeness;

/* The part to go in to as soon as it turns up. All zeros is none. */
typedef struct {
    const char *only;
    Likeness likeness;
    char *notes; /* those that it had in the run before */
} Awaited;

/* What was going on as the viewer moved to the present, and is to go on there. */
typedef struct {
    bool is_due;
    bool playing;
    SeekKind seek;
    bool is_seamless; /* no step was dropped in between */
} Sequel;

/* A part that is about to be entered. All zeros is none. */
typedef struct {
    Scope scope;
    uint32_t event;     /* to go to; TIMELINE_NEVER if it was picked on the outline */
    Timeline *timeline; /* open */
    Steps *steps;       /* these two only if that is not the one on show */
    View *view;
} Opening;

/* What the user has done to the page. */
typedef struct {
    char **list; /* the command line's inputs, then theirs, ended by NULL; NULL until their first */
    size_t count;
    Buf selector; /* of the latest */
    int64_t time_us;
    uint32_t step; /* where to play on from, while `is_resuming` */
    bool is_resuming;
    Buf held_keys;    /* those that came meanwhile */
    uint64_t used_ms; /* when that began, or ended */
    Key click;        /* the mouse's latest, if it made an input */
} Inputs;

struct Session {
    uv_loop_t *loop;
    SessionHost host;
    SessionConfig config;
    bool is_recording;
    bool has_other_host; /* by the user's choice */
    RunOptions first;    /* `config.run` before a host was chosen for it, as an edit is to begin */
    const char *explore_obstacle; /* NULL if the script can be explored */
    /* What `config.run` borrows once it has been changed here. */
    char *source, *schedule;
    char *edited_copy; /* the temporary file of a script that has none of its own */
    Inputs inputs;
    Watch *watch;
    bool watches_end; /* a save leads to the end of the new run */

    /* These are made anew for each run. */
    Family *family;
    Family *present;    /* the one that the run has moved on to since, or NULL */
    Timeline *timeline; /* the one on show: the main one, unless it is narrowed */
    bool narrowed;      /* to `scope`, whose member is open */
    Scope scope;
    Buf process; /* that member's name */
    OutlineScreen outline;
    Awaited awaited;
    Opening opening;
    Buf refusal;
    Run *run;
    Notes *notes;
    Steps *steps;
    View *view;
    bool host_is_settled;
    bool grown;        /* the timeline is ahead of the steps */
    bool wanted_whole; /* do not hold the program back */
    Family *previous;  /* the run before, to compare with; may be NULL */

    uint32_t step;
    uint32_t position; /* that step's, when it came on screen */
    bool playing;
    bool following;
    Seek seek;
    Sequel sequel;
    Chore *chore; /* NULL if there is none */
    uint64_t now_ms;
    uint64_t arrived_ms; /* when the step came on screen */
    bool arriving;       /* it has only just, so `arrived_ms` is yet to be set */
    double motion_ms;    /* how long its movement takes; 0 once that is over */

    Canvas canvas;
    ViewSettings settings;
    const ViewMap *map; /* of the last drawing; NULL if there is none */
    bool unfolded, others_unfolded;
    bool all_panels;
    Breakpoints breakpoints;
    Buf search;

    Layer *layers;
    size_t layer_count, layer_capacity;
    Question question;
    Buf message;
    Buf status, hints;
    Buf save_path;
    bool unsaved;
    bool
        unsaved_elsewhere; /* some of that is outside the main timeline, which a new run inherits */
    Action warned;         /* the last key's, if it was refused because of either */
    bool was_warned_of_notes; /* that going on to the present loses them */
    bool quitting;
};

/* session.c */
/* Runs the program again; on failure it says why, and keeps the old run. */
void session_restart(Session *session);
/* The same after an edit, which leaves any schedule behind: that was for the old script. */
void session_restart_changed(Session *session);
/* The same on another host, where it then stays. */
void session_use_next_host(Session *session);
/* Shows the steps of the scope, whose timeline this is, from their start. */
void session_turn_to(Session *session, Timeline *timeline);
/* Makes the steps anew if the panels or the folding call for others. */
void session_fit_steps(Session *session);
/* Brings the steps up to the timeline, or some way towards it. */
void session_catch_up(Session *session);

/* scope.c */
MemberId session_shown_member(const Session *session);
/* Sets `process` from the scope. */
void session_name_process(Session *session);
/* Shows a part from its start, unless it is on show already. Says why and returns false if it has
 * no trace. */
bool session_enter(Session *session, Scope scope);
/* Goes to a moment of a member: within the scope's part if that spans it, or else in the whole. */
void session_visit(Session *session, Scope scope, uint32_t event);
/* The same for the timeline on show. */
void session_jump(Session *session, uint32_t event);
/* On a step of STEP_OTHERS, goes in to the part that cut in. */
void session_enter_other(Session *session);
void session_enter_terminal(Session *session);
bool session_shows_terminal(const Session *session);
/* Before the family is replaced: lets go of the part on show, and awaits its like. */
void session_leave_scope(Session *session);
/* Goes in to the awaited part if it has turned up, or says that it never will. */
void session_check_awaited(Session *session);
bool session_is_awaiting(const Session *session);
void session_stop_awaiting(Session *session);
/* The member of another run that stands for the one on show, or SESSION_NO_MEMBER. */
MemberId session_counterpart(Session *session, Family *other);

/* opening.c */
/* Takes over going to a part, at once if that is quick. Returns false for a whole member, and when
 * it is the one that asks. */
bool session_defer(Session *session, Scope scope, uint32_t event);
void session_tend_opening(Session *session);
void session_drop_opening(Session *session);
/* The view that has been prepared for that timeline, which the caller then owns; or NULL. */
View *session_take_opened_view(Session *session, const Timeline *timeline);

/* outline.c */
void session_enter_from_outline(Session *session, Scope scope);
/* Valid until the run is replaced. It has every member, but may yet lack tests and requests… */
const Outline *session_outline(Session *session);
/* …which this one waits for. */
const Outline *session_whole_outline(Session *session);
void session_show_outline(Session *session);
void session_hide_outline(Session *session);
/* Whether the run has several processes, or any test or request. */
bool session_has_parts(const Session *session);
/* Opens or updates the outline if that is due. Returns as session_advance() does. */
int64_t session_tend_outline(Session *session);
/* Before the family is replaced. */
void session_drop_outline(Session *session);

/* screen.c */
/* Those that depend on neither the step nor the screen. */
unsigned session_hint_contexts(const Session *session);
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

/* page.c */
void session_enter_page(Session *session);
/* Clicks a row of the Page panel, or asks what to type in it, and runs the page again with that. */
void session_use_page(Session *session, int64_t row);
/* Takes a click of the mouse that is in the Page panel, or doubles one that was. */
bool session_click_page(Session *session, PanelId panel, Key key);
/* While the new run catches up, keys wait for it, and the screen stays as it was for a moment. */
bool session_hold_key(Session *session, Key key);
bool session_keeps_picture(const Session *session);
/* Plays on once the new run has come to where the user was. */
void session_resume_page(Session *session);
void session_forget_inputs(Session *session);
void session_drop_inputs(Session *session);

/* files.c */
void session_edit(Session *session);
void session_save(Session *session);
/* Deletes the temporary file, unless it holds edits that were not taken in. */
void session_drop_edited_copy(Session *session);

/* present.c */
/* The one that the run is filling. */
Family *session_run_family(const Session *session);
/* A RunMover. */
void session_note_present(void *context, Family *next);
/* Whether it is time to move on to that: the user is not looking at the past. */
bool session_is_leaving_past(const Session *session);
void session_tend_present(Session *session);

/* chore.c */
/* Pauses, and has `work` done aside. All that comes of it is a message, a sheet with no owner, and
 * whether notes are unsaved. `context` need not outlast this call. */
void session_work_out(Session *session, ChoreKind kind, ChoreWork *work, void *context);
/* Shows the result, if it has come. */
void session_tend_chore(Session *session);
/* While there is one it takes every key, and Esc cancels it. */
bool session_offer_to_chore(Session *session, Key key);
/* What to show in place of the hints; NULL if there is no chore. */
const char *session_chore_progress(Session *session);
void session_cancel_chore(Session *session);
/* The same, but a save goes on. */
void session_cancel_answer(Session *session);

/* discard.c */
/* Any of these may be NULL. */
typedef struct {
    Family *family;
    Steps *steps;
    View *view;
} Rubbish;

/* Frees it without keeping a key waiting. */
void session_discard(Session *session, Rubbish rubbish);

/* help.c, why.c, findings.c, diff.c and explore.c */
void session_open_help(Session *session);
void session_open_why(Session *session);
void session_open_why_before(Session *session);
void session_open_findings(Session *session);
void session_open_diff(Session *session);
void session_open_explore(Session *session);
