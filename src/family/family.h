/* A whole run: each of its processes and threads, with a timeline for each that was traced. All of
 * them are on one clock.
 *
 * One timeline is the main one: that of the first member to run the user's code. A test run can
 * have hundreds more, so those are put away as they finish, as records in one spool, and built
 * again for whoever opens them. Memory and descriptors then go by how many are in use, not by how
 * many ran. */
#pragma once

#include "family/member.h"
#include "timeline/timeline.h"

typedef struct Family Family;

enum {
    /* Members past this many are only counted. */
    FAMILY_MAX_MEMBERS = 10000
};

/* It starts with the terminal and the root, and the main timeline is the root's. */
Family *family_new(void);
void family_free(Family *family);

/* It is there from the start, and needs no opening. */
Timeline *family_main(const Family *family);
MemberId family_main_id(const Family *family);
/* How the run as a whole ended, which need not be how any timeline did; NULL until all are
 * complete.
 */
const TraceEvent *family_finish(const Family *family);
/* Whether every process was looked out for. If not, there is only the main timeline, and the
 * members say nothing: so it is for the built-in loop, and in a recording of version 1. */
bool family_is_known(const Family *family);

/* The time before which the run's past was dropped, with the members that had ended; or 0. */
int64_t family_dropped_us(const Family *family);

/* Ids are below this. */
uint32_t family_count(const Family *family);
uint32_t family_unlisted_count(const Family *family);
/* Valid until the family is freed. */
Member *family_member(const Family *family, MemberId id);
/* A member's timeline, which goes on growing if it is unfinished; NULL if it has none, or none yet.
 * Otherwise it is valid until the matching family_close(). */
Timeline *family_open(Family *family, MemberId id);
void family_close(Family *family, MemberId id);

/* The next `count` timelines that would take more than a frame to build again are not put away. */
void family_keep_out(Family *family, uint32_t count);
/* For a forked child, which shares the family's files with a parent that goes on writing them. Each
 * timeline that is still growing is built again, and must be opened again; and from then on the
 * family writes only to files of its own. */
void family_detach(Family *family);

/* Writes it all as a recording. Returns 0, or -1 with `path` untouched. */
int family_save(Family *family, const char *path, Buf *error);

/* For whoever fills it. */

void family_set_known(Family *family);
/* Returns 0 if it is full. */
MemberId family_add(Family *family);
/* Gives the main timeline to that member, in place of the root. */
void family_set_main(Family *family, MemberId id);
/* Gives another member an empty timeline, and opens it. */
Timeline *family_begin(Family *family, MemberId id);
/* Takes the members from a recording's family record. Returns -1 if that is malformed. */
int family_read(Family *family, const char *text, size_t len);
/* Copies `finish`. */
void family_end(Family *family, const TraceEvent *finish);

/* For whoever replaces it by one with less of the past. */

/* One that has the same ending, if any, and nothing from before `dropped_us`. It has no more
 * members than a new one. */
Family *family_new_after(const Family *old, int64_t dropped_us);
/* Whether a member's timeline has finished and been put away. */
bool family_has_put_away(const Family *family, MemberId id);
/* Gives a member a copy of what `old` has put away for `old_id`; false if the disk is full. */
bool family_inherit(Family *family, MemberId id, const Family *old, MemberId old_id);
/* Gives a member that timeline, which is then open unless it is the main one. */
void family_adopt(Family *family, MemberId id, Timeline *timeline);
/* Each gets all that the other held. */
void family_swap(Family *one, Family *other);
