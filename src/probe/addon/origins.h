/* Which line scheduled a tick, a microtask, a timer or an immediate.
 *
 * Only a sample of the stack tells, and that costs more than all the rest of a task. At full detail
 * every scheduling has one. At the detail of tasks, two kinds go without:
 * - Node's and packages' own callbacks, once each has been seen a few times. They have no line.
 * - A function of the user's that has come from one place many times in a row. It is deduced to
 *   come from there again, and a sample now and then checks that. */
#pragma once

#include "addon/task.h"

/* Gives the new task its site and API, and says whose it is: the user's if the user's code called
 * the scheduling function itself, as in setTimeout(resolve). `callback` may be NULL. */
void origins_find(Probe *probe, Task *task, const Place *callback);
