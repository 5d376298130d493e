async function load() {
  console.log('A');
  await null;
  console.log('B');
}
setTimeout(function onTimer() {
  console.log('C');
}, 0);
load();
console.log('D');

/* loopscope
title: async and await
about: await leaves the stack, and comes back as a microtask.
panels: stack apis macrotasks microtasks promises

@ begin
# A function that can pause
async and await look like a way to wait on the stack. They are really promises, and use the queue
you already know.

@ script: line "load();"
? load is an async function. What is printed next?
[x] A
[ ] C
[ ] D
An async function starts at once, like any other, and runs as far as its first await.

@ script: line await
? There is nothing to wait for here, only null. In which order are the lines printed from here?
[ ] B, D, C
[ ] D, C, B
[x] D, B, C
await pauses even then. The function leaves the stack, and the rest of it becomes a microtask: it
runs after the script, and before the timer.

@ await: call load
load is back, in the middle of its body and with its variables intact. The script is no longer
under it.

@ finish
# To remember
await never holds up the stack: it splits a function in two. Other code runs in between, so anything
shared may have changed when the second half begins.
*/
