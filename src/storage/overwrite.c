#include "storage/overwrite.h"

#include "lang/lang.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* A mark is looked for this far in, which is several times the longest export that has one. */
    MARK_WITHIN_BYTES = 256 << 20
};

int overwrite_check(const char *path, const OverwriteKind *kind, Buf *error) {
    struct stat status;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return 0;
    size_t opening_len = strlen(kind->opening);
    Buf old = {0};
    int outcome = buf_read_file(&old, path, kind->mark ? MARK_WITHIN_BYTES : opening_len);
    bool ours = strncmp(buf_text(&old), kind->opening, opening_len) == 0 &&
                (!kind->mark || strstr(buf_text(&old), kind->mark));
    buf_done(&old);
    if (ours)
        return 0;
    lang_add(error,
             outcome < 0 && outcome != -EFBIG
                 ? _("{file} cannot be read ({reason}), so it will not be overwritten")
                 : _("{file} is not {kind}, so it will not be overwritten"),
             {"file", path}, {"reason", strerror(-outcome)}, {"kind", _(kind->name)});
    return -1;
}
