async function makeTea() {
  console.log('boil');
  await null;
  console.log('pour');
}
setTimeout(function onTimer() {
  console.log('timer');
}, 0);
makeTea();
console.log('read');

/* loopscope
title: async and await
about: await leaves the stack, and comes back as a microtask.
panels: stack apis macrotasks microtasks promises

@ begin
# A function that can pause
async and await look like a way to wait on the stack. They are really promises, and use the queue
you already know.

@ script: line "makeTea();"
? makeTea is an async function. What is printed next?
[x] boil
[ ] read
[ ] timer
An async function starts at once, like any other, and runs as far as its first await.

@ script: line await
? There is nothing to wait for here, only null. In which order are the lines printed from here?
[ ] pour, read, timer
[ ] read, timer, pour
[x] read, pour, timer
await pauses even then. The function leaves the stack, and the rest of it becomes a microtask: it
runs after the script, and before the timer.

@ await: call makeTea
makeTea is back, in the middle of its body and with its variables intact. The script is no longer
under it.

@ finish
# To remember
await never holds up the stack: it splits a function in two. Other code runs in between, so anything
shared may have changed when the second half begins.
*/
