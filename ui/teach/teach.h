/* The viewer's teaching layer: a walkthrough's notes and questions, and predict mode. */
#pragma once

#include "ui/session/mode.h"

void teach_attach(Session *session, bool predict);
