/* Tells a file that loopscope wrote from someone's own, which it must not replace. The contents
 * decide: a name proves nothing, and may be a link to anything. */
#pragma once

#include "base/buf.h"

/* What every file of one kind has, whichever release wrote it. */
typedef struct {
    const char *name;    /* a message: "a recording" */
    const char *opening; /* its first bytes */
    const char *mark;    /* found further on; NULL where the opening is proof enough */
} OverwriteKind;

/* Returns 0 if `path` leads to a file of this kind, or to nothing that a write would lose.
 * Otherwise returns -1 with the reason in `error`. */
int overwrite_check(const char *path, const OverwriteKind *kind, Buf *error);
