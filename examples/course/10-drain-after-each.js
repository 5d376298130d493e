const { log } = console;
const micro = () => log('micro');
const two = () => log('two');
setImmediate(function one() {
  Promise.resolve().then(micro);
});
setImmediate(two);

/* loopscope
title: The drain after every callback
about: Microtasks do not wait for the end of a phase.

@ begin
# Not a phase
The microtask queue is not on the ring. So when does it run? You may have read "between the
phases". Here two callbacks share one phase, so we can find out.

@ script: drain
The centre of the ring lights up for the drain. The first one follows the script, even when, as
here, there is nothing to run.

@ one: end
? two is next in the check queue, and the phase is not over. Which callback runs next?
[ ] two
[x] micro
Ticks and microtasks are drained after every single callback. "Between the phases" stopped being
true with Node 11.

@ micro: start
The centre is lit while check is still marked: the loop has not left the phase. The same happens
between two timers, and between two I/O callbacks.
*/
