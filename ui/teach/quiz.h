/* Predict mode's question at a step, worded as a note so that it is asked like any other. */
#pragma once

#include "notes/notes.h"
#include "playback/predict.h"
#include "playback/steps.h"

typedef struct {
    Prediction prediction;
    Note note; /* all zeros while there is no question */
} Quiz;

/* Whether a question falls on `step`. */
bool quiz_find(const Steps *steps, Cursor *cursor, uint32_t step, Prediction *prediction);
/* The choices have the labels that the panels have at `step`. */
void quiz_init(Quiz *quiz, const Steps *steps, uint32_t step, const Prediction *prediction);
void quiz_done(Quiz *quiz);
/* Sets the note's text to why the answer beats choice `picked`, or else its closest rival. Returns
 * whether only timing put the answer first. */
bool quiz_explain(Quiz *quiz, const Timeline *timeline, int picked);
