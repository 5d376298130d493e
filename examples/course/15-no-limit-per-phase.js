let done = 0;
const onTimer = () => console.log(done);
function job() {
  if (++done > 1) return;
  setTimeout(onTimer, 0);
  console.log('A');
}
for (let i = 0; i < 1000; i++) setImmediate(job);

/* loopscope
title: A phase has no limit
about: However long its queue is, a phase runs all of it.
panels: stack macrotasks microtasks ring
run: --detail tasks

@ begin
# A long queue
It is often said that a phase stops after some maximum number of callbacks, to be fair to the
others. This script queues 1000 immediates to test that.
[viewer] Press ] to skip to the next note.

@ job: end
? The first job has set a timer that prints how many jobs are done, and it is due already. What is printed next?
[ ] 1
[ ] 100
[x] 1000
There is no such maximum. The check phase runs every immediate that was queued when it began.
[viewer] Press ] again to skip the rest of them.

@ onTimer: start
All 1000 jobs ran in one check phase, and only now, in turn 2, does the timer get its chance.

@ finish
# To remember
A long queue holds up the other phases until it is empty. Only an immediate that is queued during
check is left for the next turn.
*/
