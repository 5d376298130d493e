/* An async stack as part of an answer, in words and as JSON. */
#pragma once

#include "report/answer.h"
#include "timeline/async_stack.h"

#include <jansson.h>

/* A heading and at most `max_frames` lines; nothing for an empty stack. */
void async_stack_add_answer(Answer *answer, const Timeline *timeline, const AsyncStack *stack,
                            uint32_t max_frames);
/* Sets the field `async_stack`. */
void async_stack_set_json(json_t *object, const Timeline *timeline, const AsyncStack *stack);
