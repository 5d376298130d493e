#include "ui/home/catalog.h"

#include "base/mem.h"
#include "base/scan.h"
#include "lang/lang.h"
#include "platform/embedded.h"
#include "run/options.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_FILES = 999 /* each is read before the list opens */
};

extern const Embedded example_files[];

static CatalogEntry entry_of(const char *path, const char *source, size_t len) {
    CatalogEntry entry = {.path = mem_strdup(path)};
    notes_header_read(&entry.header, source, len);
    if (!entry.header.title)
        entry.header.title = mem_strdup(scan_file_name(path));
    Buf code = {0};
    notes_add_code(&code, source, len);
    entry.code = buf_take(&code);
    return entry;
}

static void entry_done(CatalogEntry *entry) {
    free(entry->path);
    free(entry->id);
    free(entry->code);
    notes_header_done(&entry->header);
}

/* `entries` has room for it. */
static void add_entry(Catalog *catalog, CatalogEntry entry, bool is_lesson) {
    int at = is_lesson ? catalog->count : catalog->count - catalog->lesson_count;
    entry.lesson = is_lesson ? ++catalog->lesson_count : 0;
    if (!entry.header.section && (is_lesson ? entry.lesson == 1 : at == 0))
        entry.header.section = mem_strdup(is_lesson ? _("Lessons") : _("Examples to watch"));
    memmove(&catalog->entries[at + 1], &catalog->entries[at],
            (size_t)(catalog->count++ - at) * sizeof entry);
    catalog->entries[at] = entry;
}

static void count_rows(Catalog *catalog) {
    for (int i = 0, row = -2; i < catalog->count; i++) {
        row += catalog->entries[i].header.section ? 3 : 1;
        catalog->entries[i].row = row;
    }
}

void catalog_init(Catalog *catalog) {
    size_t count = 0;
    while (example_files[count].name)
        count++;
    *catalog = (Catalog){.entries = mem_alloc(count, sizeof(CatalogEntry))};
    for (const Embedded *file = example_files; file->name; file++) {
        CatalogEntry entry = entry_of(file->name, file->text, strlen(file->text));
        entry.id = mem_strdup(file->name);
        entry.source = file->text;
        add_entry(catalog, entry, strchr(file->name, '/') != NULL);
    }
    count_rows(catalog);
}

static int is_candidate(const struct dirent *file) {
    static const char *const patterns[] = {"*.js",   "*.[cm]js", "*.ts",  "*.[cm]ts",
                                           "*.html", "*.htm",    "*.loop"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], file->d_name, FNM_PERIOD | FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static void add_file(Catalog *catalog, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    RunOptions options = run_options_default();
    options.path = path;
    bool is_recording = run_options_is_recording(&options);
    Buf source = {0};
    Buf error = {0}; /* opening it will tell */
    if (!is_recording && run_options_read_script(&options, path, &source, &error) < 0)
        buf_truncate(&source, 0);
    CatalogEntry entry = entry_of(path, buf_text(&source), source.len);
    char *real_path = realpath(path, NULL);
    entry.id = real_path ? real_path : mem_strdup(path);
    /* A page with no notes is most likely an export, lying beside its lesson. */
    if (run_options_is_page(&options) && !entry.header.is_there)
        entry_done(&entry);
    else
        add_entry(catalog, entry, is_recording || entry.header.is_there);
    buf_done(&source);
    buf_done(&error);
}

int catalog_init_folder(Catalog *catalog, const char *folder, Buf *error) {
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_candidate, versionsort);
    if (count < 0) {
        buf_printf(error, "cannot read %s: %s", folder, strerror(errno));
        return -1;
    }
    *catalog = (Catalog){.entries = mem_alloc((size_t)count + 1, sizeof(CatalogEntry))};
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    Buf path = {0};
    for (int i = 0; i < count; i++) {
        buf_truncate(&path, 0);
        buf_printf(&path, "%s%s%s", folder, slash, files[i]->d_name);
        if (count <= MAX_FILES)
            add_file(catalog, path.data);
        free(files[i]);
    }
    free((void *)files);
    buf_done(&path);
    count_rows(catalog);
    if (catalog->count > 0)
        return 0;
    if (count > MAX_FILES)
        buf_printf(error, "%s has %d scripts, and a list holds %d at most", folder, count,
                   MAX_FILES);
    else
        buf_printf(error, "%s has no lessons to list: no script, recording or page with notes",
                   folder);
    catalog_done(catalog);
    return -1;
}

void catalog_done(Catalog *catalog) {
    for (int i = 0; i < catalog->count; i++)
        entry_done(&catalog->entries[i]);
    free(catalog->entries);
}
