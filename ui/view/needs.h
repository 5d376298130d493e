/* What a trace asks of the layout: the most that each panel has to show in any of its first steps.
 */
#pragma once

#include "ui/scene/scene.h"

/* Zeros are ready for use, and to be measured anew. */
typedef struct {
    LayoutNeeds needs;
    bool is_final;
    uint32_t source_count; /* when it was last measured */
} Needs;

typedef void NeedsTurn(void *context, uint32_t step);

/* Brings `needs` up to date with the scene's steps, and returns whether they may have changed.
 * `turn` puts the scene at one of the steps. */
bool needs_update(Needs *needs, Scene *scene, NeedsTurn *turn, void *context);
