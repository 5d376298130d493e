const { log } = console;
const onTimer = () => log('B');
setTimeout(onTimer, 0);
let left = 3;
queueMicrotask(function work() {
  if (--left) queueMicrotask(work);
  else log('A');
});

/* loopscope
title: Starvation
about: A queue that keeps refilling holds up the whole loop.

@ begin
# A drain that does not end
Here work() does a small piece of a job and queues itself for the next. That looks polite: the stack
empties after every piece.

@ script: end
? The timer is due after 1 ms. In which order are the lines printed?
[x] A, B
[ ] B, A
The drain goes on until the queue is empty, and work() keeps refilling it. The loop cannot move to
any phase meanwhile.

@ work: start #3
The ring has not moved. This chain stops after three links, but nothing in Node would stop it after
a million: no timer, file or request would be served. That is starvation. Ticks can do it too.

@ finish
# To remember
To split up long work, queue the next piece with setImmediate instead. It waits for the next turn,
so every phase gets its chance in between.
*/
