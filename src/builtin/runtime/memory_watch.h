/* Holds the script to --max-memory. The whole process is measured, since the engine's own ceiling
 * covers neither the contents of strings and arrays nor the tasks that wait in the loop. */
#pragma once

#include "engine/host.h"

typedef struct MemoryWatch MemoryWatch;

/* Past `max_bytes`, the engine is told that it is out of memory. Gives NULL for 0, no limit. */
MemoryWatch *memory_watch_start(Engine *engine, uint64_t max_bytes);
void memory_watch_stop(MemoryWatch *watch);
