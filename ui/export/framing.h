/* What the page, the animations and the casts agree on before they show a step. */
#pragma once

#include "ui/export/export.h"
#include "ui/scene/settings.h"

/* Safe to print. The caller frees it. */
char *framing_title(const Timeline *timeline, const Notes *notes, const ExportOptions *options);
ViewSettings framing_settings(const Steps *steps, const Notes *notes, const ExportOptions *options,
                              uint32_t step);
