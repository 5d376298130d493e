const { log } = console;
const onTimer = () => log('timer');
const onMicro = () => log('micro');
function onFrame() {
  setTimeout(onTimer, 0);
  queueMicrotask(onMicro);
}
requestAnimationFrame(onFrame);

/* loopscope
title: The browser's loop
about: No phases: a task, its microtasks, and sometimes a frame.
section: The browser
run: --browser

@ begin
# A simpler ring
A browser has no six phases, no nextTick and no setImmediate. It runs one task, which is its word
for a macrotask, and drains the microtasks. About 60 times a second it also renders: it draws the page.

@ onFrame: start
requestAnimationFrame callbacks run just before the page is drawn. Nothing is drawn while
JavaScript runs, which is why slow code freezes a page.

@ onTimer: wait
In a browser a delay of 0 really is 0. But once timers have set timers more than five deep, any
delay under 4 ms becomes 4 ms. That rule is the browser's alone.

@ onFrame: end
? The page is about to be drawn. When does onMicro run?
[x] Before the page is drawn.
[ ] After it is drawn.
Microtasks follow every callback here too, so onMicro runs before the page is drawn. The timer is a
task, and has to wait until after the frame.

@ finish
# To remember
One task, all the microtasks, perhaps a frame. An endless chain of microtasks freezes a page, just
as it starves Node.
*/
