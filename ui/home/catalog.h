/* The examples and lessons that are built into the binary. */
#pragma once

#include "notes/notes.h"

typedef struct {
    const char *path; /* below examples/ */
    const char *source;
    NotesHeader header; /* always with a title and an about */
    int lesson;         /* its number in the course, or 0 for a plain example */
} CatalogEntry;

/* The plain examples, then the lessons in order. */
typedef struct {
    CatalogEntry *entries;
    int count;
} Catalog;

void catalog_init(Catalog *catalog);
void catalog_done(Catalog *catalog);
