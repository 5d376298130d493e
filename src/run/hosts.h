/* Which host a script runs on, by what happens when it runs.
 *
 * It starts on the built-in loop. If that ends for lack of something that Node or a browser has,
 * whoever started the run starts another with the options that hosts_choose() leaves. All that is
 * weighed is two events: the lack, and any effect that a second run would repeat. */
#pragma once

#include "family/family.h"
#include "run/options.h"

/* Whether a run that is under way could yet give way to another. */
bool hosts_may_move(const RunOptions *options, const Family *family);
/* Whether it has met what this host lacks, and not caught the error. */
bool hosts_is_leaving(const Family *family);
/* For a finished run: returns whether to throw it away and run `options`, which have then changed.
 * That is true once at most. Either way, `remark` may gain a line for the user. */
bool hosts_choose(RunOptions *options, const Family *family, Buf *remark);

/* Puts a script on that host for good, with the clock and the time limit that go with it. */
void hosts_use(RunOptions *options, TraceHost host);
/* The same for the host that has what this run lacked, or else the next in turn. */
void hosts_use_next(RunOptions *options, const Family *family);
