/* Each panel draws inside its border, which is `scene->frame` and already has its title. */
#pragma once

#include "ui/scene/scene.h"

void panel_source(Scene *scene, Rect area);
/* The width, borders included, at which the main script's code shows whole. */
int panel_source_wanted_cols(Scene *scene);
void panel_stack(Scene *scene, Rect area);
void panel_apis(Scene *scene, Rect area);
void panel_variables(Scene *scene, Rect area);
void panel_promises(Scene *scene, Rect area);
/* Whether the trace has any promise for it so far. */
bool panel_promises_has_any(const Scene *scene);
/* The width, borders included, at which its rows show whole. It wants a row for each of a state's
 * `promise_count`, but chooses well with four. */
int panel_promises_wanted_cols(Scene *scene);
void panel_ring(Scene *scene, Rect area);
void panel_microtasks(Scene *scene, Rect area);
void panel_macrotasks(Scene *scene, Rect area);
void panel_console(Scene *scene, Rect area);
void panel_log(Scene *scene, Rect area);
void panel_timeline(Scene *scene, Rect area);

/* These have no border. */
void panel_status(Scene *scene, Rect area);
void panel_sentence(Scene *scene, Rect area);

/* The queues that a host has, microtasks first, ended by QUEUE_NONE; and what each is called. */
const TraceQueue *panel_queues(TraceHost host);
const char *panel_queue_name(TraceQueue queue);

/* A union of QUEUE_BIT()s. */
typedef uint32_t QueueSet;
#define QUEUE_BIT(queue) (1U << (queue))
/* Leaves out lanes that are not in `used`, the rarest first, until they fit `rows` or none is left.
 */
QueueSet panel_fit_lanes(QueueSet lanes, QueueSet used, int rows);
