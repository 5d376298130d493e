#include "run/entry.h"

#include "base/scan.h"
#include "lang/lang.h"

#include <jansson.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

/* Each try_ function leaves `path` as it was unless it has found a file. */
static bool try_suffix(Buf *path, const char *suffix) {
    size_t len = path->len;
    buf_puts(path, suffix);
    struct stat status;
    if (stat(buf_text(path), &status) == 0 && !S_ISDIR(status.st_mode))
        return true;
    buf_truncate(path, len);
    return false;
}

static bool try_file(Buf *path) {
    return try_suffix(path, "") || try_suffix(path, ".js") || try_suffix(path, ".json") ||
           try_suffix(path, ".node");
}

static bool try_index(Buf *path) {
    return try_suffix(path, "/index.js") || try_suffix(path, "/index.json") ||
           try_suffix(path, "/index.node");
}

static void drop_last_slashes(Buf *path) {
    while (path->len > 0 && path->data[path->len - 1] == '/')
        buf_truncate(path, path->len - 1);
}

static bool try_main(Buf *folder, const char *field) {
    Buf path = {0};
    if (*field != '/')
        buf_printf(&path, "%s/", buf_text(folder));
    buf_puts(&path, strncmp(field, "./", 2) == 0 ? field + 2 : field);
    drop_last_slashes(&path);
    bool found = try_file(&path) || try_index(&path);
    if (found) {
        buf_truncate(folder, 0);
        buf_puts(folder, path.data);
    }
    buf_done(&path);
    return found;
}

/* Returns whether it found a file, or -1. As in Node, a main that leads nowhere gives way to an
 * index. */
static int try_folder(Buf *folder, Buf *error) {
    static const char BYTE_ORDER_MARK[] = "\uFEFF";
    Buf path = {0};
    Buf text = {0};
    buf_printf(&path, "%s/package.json", buf_text(folder));
    bool has_package = buf_read_file(&text, path.data, SIZE_MAX) == 0;
    size_t mark_len = strlen(BYTE_ORDER_MARK);
    size_t start = strncmp(buf_text(&text), BYTE_ORDER_MARK, mark_len) == 0 ? mark_len : 0;
    json_error_t problem;
    json_t *package =
        json_loadb(buf_text(&text) + start, text.len - start,
                   JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    const char *field = json_string_value(json_object_get(package, "main"));
    int found = -1;
    if (has_package && !package)
        lang_add(error, _("{file}:{line}: not valid JSON: {reason}"), {"file", path.data},
                 {"line", NUMBER(problem.line)}, {"reason", problem.text});
    else if ((field && *field && try_main(folder, field)) || try_index(folder))
        found = 1;
    else if (field && *field)
        lang_add(error, _("{file}: its main, {main}, is not there"), {"file", path.data},
                 {"main", field});
    else
        found = 0;
    json_decref(package);
    buf_done(&text);
    buf_done(&path);
    return found;
}

int entry_choose(RunOptions *options, const char *name, Buf *storage, Buf *error) {
    buf_truncate(storage, 0);
    buf_puts(storage, name);
    drop_last_slashes(storage);
    const char *last = scan_file_name(buf_text(storage));
    bool only_folder = strcmp(last, ".") == 0 || strcmp(last, "..") == 0;
    int found = 0;
    if (*name && strcmp(name, "-") != 0)
        found = !only_folder && try_file(storage) ? 1 : try_folder(storage, error);
    options->path = found > 0 ? storage->data : name;
    options->typed_path = name;
    return found < 0 ? -1 : 0;
}
