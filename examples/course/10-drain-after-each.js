const { log } = console;
const onThen = () => log('then');
const checkB = () => log('B');
setImmediate(function checkA() {
  log('A');
  Promise.resolve().then(onThen);
});
setImmediate(checkB);

/* loopscope
title: Drain after every callback
about: Microtasks do not wait for the end of a phase.

@ begin
# Not a phase
The microtask queue is not on the ring. So when does it run? You may have read "between the
phases". Here two callbacks share one phase, so we can find out.

@ script: drain
The ring lights up its centre for the drain. The first one follows the script, even when, as
here, there is nothing to run.

@ checkA: end
? checkB is next in the check queue, and the phase is not over. Which callback runs next?
[ ] checkB
[x] onThen
Ticks and microtasks are drained after every single callback. "Between the phases" stopped being
true with Node 11.

@ onThen: start
The centre is lit while check is still marked: the loop has not left the phase.

@ finish
# To remember
The drain follows every callback: between two immediates, two timers or two I/O callbacks alike.
*/
