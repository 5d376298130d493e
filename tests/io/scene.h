/* A loop for one test, which runs in a temporary directory of its own. */
#pragma once

#include "loop/loop.h"

#include <setjmp.h>

#include <cmocka.h>

/* The `context` of every callback. */
typedef struct {
    Loop *loop;
    TraceWriter *writer;
    char *directory;
    Buf log; /* what happened, as words with a space after each */
} Scene;

int scene_setup(void **state);
int scene_teardown(void **state);
#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, scene_setup, scene_teardown)

/* Runs `script` with `data`, and the loop to its end. */
void scene_run(Scene *scene, LoopOutcome (*script)(void *context, void *data), void *data);
/* Has an immediate add `word` to the log. */
void scene_log_in_check(Scene *scene, const char *word);
