process.nextTick(function tick() {
  console.log('tick');
});
queueMicrotask(function micro() {
  console.log('micro');
});
console.log('module');

/* loopscope
title: ES modules
about: The same lines, in a .mjs file, run in another order.

@ begin
# A module is not a script
This file ends in .mjs, so Node runs it as an ES module. In a plain script, as you saw, the ticks
would run before the microtasks.

@ script: end
? One callback is in each lane. Which callback runs next?
[ ] tick
[x] micro
Node loads a module with promises, so the module's body is itself run from the microtask queue.
That lane is already being emptied, and the ticks have to wait until it is.

@ tick: start
It is the rule you know from process.nextTick, in a place where it surprises people: turning a
script into a module can change the order of its callbacks.
*/
