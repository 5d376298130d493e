setTimeout(function timer() {
  console.log('timer');
}, 0);
Promise.resolve()
  .then(function first() {
    console.log('first');
  })
  .then(function second() {
    console.log('second');
  });

/* loopscope
title: Microtasks and macrotasks
about: Promises have a queue of their own, and it goes first.
panels: stack apis macrotasks microtasks

@ begin
# A second queue
So far there has been one queue. The callbacks of promises use another, the microtask queue. Watch
its promise lane; the nextTick lane is for the next lesson.

@ first: enqueue
This promise is already resolved, so there is nothing for the host to wait for: first goes straight
into the microtask queue. second is not queued yet. Its promise resolves when first returns.

@ script: end
? timer was asked for before first. Which callback runs next?
[ ] timer
[x] first
[ ] second
Whenever the stack becomes empty, the microtasks run before the loop takes any macrotask.

@ first: end
? timer has been waiting all along, and second has only just arrived. Which callback runs next?
[ ] timer
[x] second
The microtask queue is run until it is empty, newcomers included. This is called draining it.

@ timer: start
Only now, with no microtask left, does the loop take one macrotask.
*/
