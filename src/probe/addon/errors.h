/* Where an error arose, in the code that V8 compiled. The text of its stack cannot tell: a source
 * map may have been applied to that, and it lacks the place of a syntax error in a module.
 *
 * A position is an array for the preload: the id of a script that it has been told of, then a line
 * and a column, both from 0. */
#pragma once

#include "addon/places.h"

/* Has V8 keep the frames of each error that is made from now on. */
void errors_start(Probe *probe);
/* The positions of the frames, innermost first. There are none for an async function's callers. */
napi_value errors_frames(Probe *probe, napi_value error);
/* The position that V8 would report: the parser's if it has one, and otherwise the first frame's.
 */
napi_value errors_position(Probe *probe, napi_value error);
