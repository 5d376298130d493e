async function brew() {
  console.log('boil');
  await null;
  console.log('pour');
}
setTimeout(function timer() {
  console.log('timer');
}, 0);
brew();
console.log('read');

/* loopscope
title: async and await
about: await leaves the stack, and comes back as a microtask.
panels: stack apis macrotasks microtasks

@ begin
# A function that can pause
async and await look like a way to wait on the stack. They are really promises, and use the queue
you already know.

@ script: line "brew();"
? brew is an async function. What is printed next?
[x] boil
[ ] read
[ ] timer
An async function starts at once, like any other, and runs as far as its first await.

@ script: return await
? At await, brew leaves the stack. In which order are the lines printed from here?
[ ] pour, read, timer
[x] read, pour, timer
[ ] read, timer, pour
await always pauses, even when there is nothing to wait for. The rest of brew is now a microtask:
it runs after the script, and before the timer.

@ await: call brew
brew is back, in the middle of its body and with its variables intact. The script is no longer
under it. Other code ran during the await, so anything shared may have changed.
*/
