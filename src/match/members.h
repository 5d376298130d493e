/* Which process or thread of one run is which of another's. Ids and pids depend on timing, so they
 * go by who started them and where, what they ran, and which tests. */
#pragma once

#include "family/family.h"

/* By side and then by id: the partner in the other family, or 0. Only traced members have one. */
typedef struct {
    MemberId *partners[2];
} MemberMatch;

/* Opens each timeline once. Of members that are otherwise alike, such as a pool's workers, those
 * with equal `digests` go together: by side and id, a key of whatever the caller holds to be the
 * same work. It may be NULL. The rest go in the order that they were asked for. */
MemberMatch members_match(Family *first, Family *second, const uint64_t *const digests[2]);
void members_done(MemberMatch *match);
