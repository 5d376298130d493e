/* Where a line of prose is broken into rows, on every screen and in every report.
 *
 * A row ends at a space; or beside a wide character, where Unicode's rules allow, so that none
 * begins with "。" or ends with "（". It never ends at a no-break space, nor at the hyphens and
 * slashes inside an option or a path, unless a word is too long for any row. */
#pragma once

#include <stddef.h>

/* How many bytes of `line`, which has no newline, go on its first row: at least one character. If a
 * space follows them, it belongs to neither row. */
size_t wrap_row_bytes(const char *line, size_t len, size_t width_cols);
