const { log } = console;
const timer = () => log(done);
let done = 0;
function job() {
  if (done++) return;
  setTimeout(timer, 0);
  log('started');
}
for (let i = 0; i < 2000; i++)
  setImmediate(job);

/* loopscope
title: A phase has no limit
about: However long its queue is, a phase runs all of it.
run: --detail tasks

@ begin
# A long queue
It is often said that a phase stops after some maximum number of callbacks, to be fair to the
others. This script queues 2000 immediates to test that. Only whole callbacks are shown here.

@ job: end
? The first job has set a timer that prints how many jobs are done, and it is due already. What is printed next?
[ ] 1
[ ] 1000
[x] 2000
There is no such maximum. check runs every immediate that was queued when it began, and timers
runs every timer that was due.

@ timer: start
All 2000 ran in one check phase. Only an immediate that is queued during check is left for the
next turn.
*/
