/* The viewer's teaching layer: a walkthrough's notes and questions, and predict mode. */
#pragma once

#include "ui/session/mode.h"

enum {
    TEACH_PREDICT = 1 << 0,
    /* It was handed out, as a recording or in a list. What is wrong with its notes is for their
     * author, so it is not shown until the user writes one. */
    TEACH_HANDED_OUT = 1 << 1,
};

void teach_attach(Session *session, unsigned flags);
