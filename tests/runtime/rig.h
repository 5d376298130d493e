/* An engine for a group of cmocka tests, whose state is the Engine. */
#pragma once

#include "engine/host.h"

int rig_start(void **state);
int rig_stop(void **state);

/* Runs `text` as a CommonJS file of the user's, and gives what it returns. */
EngineValue rig_run(Engine *engine, const char *text);
