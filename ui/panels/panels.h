/* Each panel draws inside its border, which is `scene->frame` and already has its title. */
#pragma once

#include "ui/scene/scene.h"

void panel_source(Scene *scene, Rect area);
void panel_stack(Scene *scene, Rect area);
void panel_apis(Scene *scene, Rect area);
void panel_variables(Scene *scene, Rect area);
void panel_promises(Scene *scene, Rect area);
/* Whether the trace has any promise for it so far. */
bool panel_promises_has_any(const Scene *scene);
void panel_ring(Scene *scene, Rect area);
void panel_microtasks(Scene *scene, Rect area);
void panel_macrotasks(Scene *scene, Rect area);
void panel_page(Scene *scene, Rect area);
void panel_console(Scene *scene, Rect area);
void panel_log(Scene *scene, Rect area);
void panel_timeline(Scene *scene, Rect area);

/* For a page, which holds the whole of the source and the console, and scrolls them by itself. */
void panel_console_line(Scene *scene, Rect row, int64_t nth);
/* Draws the marks of line N in row N, and returns the place that the panel is turned to. */
TraceSite panel_source_marks(Scene *scene);

/* What each needs at the scene's step. These use neither its canvas nor its layout. */
PanelNeed panel_stack_need(Scene *scene);
PanelNeed panel_apis_need(Scene *scene);
PanelNeed panel_variables_need(Scene *scene);
PanelNeed panel_promises_need(Scene *scene);
PanelNeed panel_ring_need(Scene *scene);
PanelNeed panel_microtasks_need(Scene *scene);
PanelNeed panel_macrotasks_need(Scene *scene);
PanelNeed panel_page_need(Scene *scene);
PanelNeed panel_console_need(Scene *scene);
PanelNeed panel_log_need(Scene *scene);
/* Notes the file that is on show, if it is the longest so far. */
void panel_source_note_need(Scene *scene, LayoutNeeds *needs);
/* Notes the rows of the panels that have lanes, once the queues in use are known. */
void panel_lanes_note_need(const Scene *scene, LayoutNeeds *needs);

/* These have no border. */
void panel_status(Scene *scene, Rect area);
void panel_sentence(Scene *scene, Rect area);
/* Appends what the status row says of the run: the operation that is held back, for which it
 * returns true, or else the host. */
bool panel_status_add_run(Buf *out, const Scene *scene);

/* The queues that a host has, microtasks first, ended by QUEUE_NONE; and what each is called. */
const TraceQueue *panel_queues(TraceHost host);
const char *panel_queue_name(TraceQueue queue);

/* Leaves out lanes that are not in `used`, the rarest first, until they fit `rows` or none is left.
 */
QueueSet panel_fit_lanes(QueueSet lanes, QueueSet used, int rows);
