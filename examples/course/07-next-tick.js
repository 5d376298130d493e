const { log } = console;
const tickA = () => log('tickA');
const tickB = () => log('tickB');
const microB = () => log('microB');
queueMicrotask(function microA() {
  process.nextTick(tickB);
  queueMicrotask(microB);
});
process.nextTick(tickA);

/* loopscope
title: process.nextTick
about: Node's third queue, which does not always come first.
panels: stack apis macrotasks microtasks

@ begin
# One more queue
Node has process.nextTick as well. It is often called a microtask, but it has a queue of its own:
the nextTick lane of the microtask panel. queueMicrotask uses the lane of the promises.

@ script: end
? One callback is in each lane. Which callback runs next?
[ ] microA
[x] tickA
After the script, Node empties the nextTick lane first and then the promise lane.

@ microA: end
# Ticks do not always win
? Again one is in each lane, and the tick was queued first. Which callback runs next?
[ ] tickB
[x] microB
"Ticks always come first" is a myth. Once Node has started on the promise lane it empties that
lane, and only then looks at the ticks again.

@ tickB: start
So the full drain is: all the ticks, then all the microtasks, and round again until both lanes
are empty.
*/
