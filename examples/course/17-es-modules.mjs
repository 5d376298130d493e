// node 17-es-modules.mjs
process.nextTick(function onTick() {
  console.log('tick');
});
queueMicrotask(function onMicro() {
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

@ script: start
? In which order are the lines printed?
[ ] module, tick, micro
[ ] tick, micro, module
[x] module, micro, tick
Node loads a module with promises, so the module's body is itself run from the microtask queue.
That queue is already being emptied, and the ticks have to wait until it is.

@ onMicro: start
The tick is left waiting. It is the rule that you know from the lesson on process.nextTick, in a
place where it surprises people.

@ finish
# To remember
Turning a script into a module can change the order of its callbacks.
*/
