/* The shell command that opens a file in the user's editor. */
#pragma once

#include "base/buf.h"

#include <stdint.h>

/* Appends a command for `sh -c` that opens the file named by $0, at `line` if that is not 0 and the
 * editor is known to take one. `editor` is shell text, as $EDITOR is, and may hold options. */
void editor_command_add(Buf *out, const char *editor, uint32_t line);
/* $VISUAL, $EDITOR or vi. */
const char *editor_command_preferred(void);
