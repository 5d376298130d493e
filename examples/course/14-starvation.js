const { log } = console;
const timer = () => log('timer');
setTimeout(timer, 0);
let left = 4;
queueMicrotask(function again() {
  if (--left) queueMicrotask(again);
  else log('chain done');
});

/* loopscope
title: Starvation
about: A queue that keeps refilling holds up the whole loop.

@ begin
# A drain that does not end
again does a little work and queues itself, which looks polite: the stack empties every time.

@ again: end
? The stack is empty and the timer is due. In which order are the lines printed?
[ ] timer, chain done
[x] chain done, timer
The drain goes on until the queue is empty, and again keeps refilling it. The loop cannot move to
any phase meanwhile.

@ again: start #3
The ring has not moved. This chain stops after four links, but nothing in Node would stop it after
a million: no timer, file or request would be served. That is starvation. Ticks can do it too.

@ timer: start
To split up long work, queue the next piece with setImmediate instead. It waits for the next turn,
so every phase gets its chance in between.
*/
