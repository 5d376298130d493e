/* Keeps all that a command prints as the terminal's timeline. Only so is the output kept of a
 * process that is not traced, such as a shell or a test runner's reporter. */
#pragma once

#include "family/family.h"
#include "run/intake.h"

/* Set the first and the intake's limits, and leave the rest zero. */
typedef struct {
    Family *family;
    Intake intake;
} Echo;

void echo_add(Echo *echo, const TraceEvent *output);
/* Ends the timeline as the run ended. */
void echo_finish(Echo *echo, TraceEvent finish);
