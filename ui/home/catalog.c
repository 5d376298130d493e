#include "ui/home/catalog.h"

#include "base/mem.h"
#include "platform/embedded.h"

#include <stdlib.h>
#include <string.h>

extern const Embedded example_files[];

/* A plain example goes by its file's name and the comment on its first line. */
static CatalogEntry entry_of(const Embedded *file) {
    CatalogEntry entry = {.path = file->name, .source = file->text};
    notes_header_read(&entry.header, file->text, strlen(file->text));
    if (!entry.header.title)
        entry.header.title = mem_strdup(file->name);
    if (!entry.header.about) {
        const char *comment = file->text + strspn(file->text, "/ ");
        entry.header.about = mem_dup(comment, strcspn(comment, "\n"));
    }
    return entry;
}

void catalog_init(Catalog *catalog) {
    *catalog = (Catalog){0};
    while (example_files[catalog->count].name)
        catalog->count++;
    catalog->entries = mem_alloc((size_t)catalog->count, sizeof(CatalogEntry));
    for (int i = 0, lessons = 0; i < catalog->count; i++) {
        catalog->entries[i] = entry_of(&example_files[i]);
        if (strchr(example_files[i].name, '/'))
            catalog->entries[i].lesson = ++lessons;
    }
}

void catalog_done(Catalog *catalog) {
    for (int i = 0; i < catalog->count; i++)
        notes_header_done(&catalog->entries[i].header);
    free(catalog->entries);
}
