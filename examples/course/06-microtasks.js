setTimeout(function onTimer() {
  console.log('timer');
}, 0);
Promise.resolve()
  .then(function thenA() {
    console.log('A');
  })
  .then(function thenB() {
    console.log('B');
  });

/* loopscope
title: Microtasks and macrotasks
about: Promises have a queue of their own, and it goes first.
panels: stack apis macrotasks microtasks promises

@ begin
# A second queue
A promise stands for a result, and .then() gives it a callback for when that result is there. Such
callbacks are microtasks, and have their own queue: the promise queue, under Microtasks.

@ thenA: enqueue
This promise has its result already, so there is nothing for the host to wait for: thenA goes
straight into the microtask queue. thenB is not queued yet, because it waits for thenA's result.

@ script: end
? The timer was set before either .then() was called. Which callback runs next?
[ ] onTimer
[x] thenA
[ ] thenB
Whenever the stack becomes empty, the microtasks run before the loop takes any macrotask.

@ thenA: end
? onTimer has been waiting all along, and thenB has only just arrived. Which callback runs next?
[x] thenB
[ ] onTimer
The microtask queue is run until it is empty, newcomers included. This is called draining it.

@ onTimer: start
Only now, with no microtask left, does the loop take a macrotask.

@ finish
# To remember
When the stack is empty, all the microtasks run. Then one macrotask, then all the microtasks again,
and so on.
*/
