/* Tells when any of a set of files is saved, however the editor goes about it. */
#pragma once

#include <uv.h>

typedef struct Watch Watch;

Watch *watch_new(uv_loop_t *loop, void (*saved)(void *context), void *context);
/* A file that is watched already, or that cannot be, is passed over. */
void watch_add(Watch *watch, const char *path);
/* The memory goes once the loop has closed the handles. */
void watch_free(Watch *watch);
