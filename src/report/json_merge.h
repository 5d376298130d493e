/* The events of every timeline of a finished run, in the order of their times, each with its
 * process. */
#pragma once

#include "family/family.h"

typedef struct JsonMerge JsonMerge;

JsonMerge *json_merge_new(Family *family);
void json_merge_free(JsonMerge *merge);
/* As json_advance(). */
bool json_merge_advance(JsonMerge *merge, Buf *out);
