/* Names tasks by their causal path, so that another run can tell the same one again.
 *
 * A path is a hash: of the path of the task that asked, of what it asked for and on which line, and
 * of how often it had done so before. It follows who asked, never who answered, so it does not
 * depend on what came first. All the runs of a socket or an interval count as one, since timing
 * decides how many there are. A test starts afresh from its name, so it does not matter what ran
 * before it, or in which process. */
#pragma once

#include "addon/map.h"
#include "addon/task.h"

/* A zeroed one names nothing. */
typedef struct {
    uint64_t root;
    Map counts; /* by the hash of all but the count */
    Map tests;  /* their paths, by part */
} Paths;

/* While the main script runs. `spawn` is from the path of the call that started this process or
 * thread; or 0, and then `file` stands in. */
void paths_start(Probe *probe, uint32_t spawn, const char *file);
/* That of the running code. */
uint64_t paths_current(Probe *probe);
/* The next one that leads on from `from`. `what` is any small number. */
uint64_t paths_next(Probe *probe, uint64_t from, uint32_t what);
/* Gives a task that has its asker's path one of its own. `place` may be NULL. */
void paths_branch(Probe *probe, Task *task, const Place *place);
void paths_begin_test(Probe *probe, TracePart part, const char *name, size_t len);
