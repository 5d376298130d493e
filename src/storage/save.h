/* Writes a file all or nothing: until save_commit() succeeds, whatever was at the path stays. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream; /* write here; save_commit() checks for errors */
    char *path;
    char *temporary_path; /* NULL while the new file has no name */
    bool in_place;        /* a device, a pipe or a nameless file, which cannot be replaced */
} Save;

/* Returns 0, or -1 with the reason in `error`. Success is followed by one of the two below. */
int save_begin(Save *save, const char *path, Buf *error);
int save_commit(Save *save, Buf *error);
void save_abandon(Save *save);
