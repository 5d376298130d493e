queueMicrotask(function microA() {
  process.nextTick(tickB);
  queueMicrotask(microB);
});
process.nextTick(function tickA() {
  console.log('tickA');
});
function tickB() {
  console.log('tickB');
}
function microB() {
  console.log('microB');
}

/* loopscope
title: process.nextTick
about: Node's third queue, which does not always come first.
panels: stack apis macrotasks microtasks

@ begin
# One more queue
queueMicrotask puts a callback straight into the promise queue. Node also has process.nextTick. Its
callbacks, the ticks, are often called microtasks, but they have a queue of their own.

@ script: call process.nextTick
? microA is queued already, and tickA is about to be. Which callback runs next?
[ ] microA
[x] tickA
After the script, Node empties the nextTick queue first and then the promise queue.

@ microA: start
# Inside the drain
? microA will queue tickB and then microB. In which order are the lines printed from here?
[x] microB, tickB
[ ] tickB, microB
"Ticks always come first" is a myth. Once Node has started on the promise queue it empties that
queue, and only then looks at the ticks again.

@ finish
# To remember
The full drain is: all the ticks, then the whole promise queue, and round again until both are empty.
Only then comes a macrotask.
*/
