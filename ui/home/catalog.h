/* What the list offers: the examples and the course, which are built in, or a folder of the
 * user's. */
#pragma once

#include "notes/notes.h"

typedef struct {
    char *path;         /* below examples/, or as it is to be opened */
    char *id;           /* names it in the record of progress, wherever loopscope was started */
    const char *source; /* NULL unless it is built in */
    char *code;         /* less its notes; empty for a recording */
    NotesHeader header; /* always with a title, and a section for the first of its kind */
    int lesson;         /* its number, or 0 for a plain example */
    int row;            /* in a list with a heading above each section, and a blank row between */
} CatalogEntry;

/* The plain examples, then the lessons in order. */
typedef struct {
    CatalogEntry *entries;
    int count;
    int lesson_count;
} Catalog;

void catalog_init(Catalog *catalog);
/* Returns 0, or -1 with the reason in `error` and nothing to free. */
int catalog_init_folder(Catalog *catalog, const char *folder, Buf *error);
void catalog_done(Catalog *catalog);
