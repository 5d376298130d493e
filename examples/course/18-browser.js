const { log } = console;
const task = () => log('task');
const micro = () => log('micro');
const more = () => log('more');
function draw() {
  setTimeout(task, 0);
  queueMicrotask(micro);
}
requestAnimationFrame(draw);
requestAnimationFrame(more);

/* loopscope
title: The browser's loop
about: No phases: a task, its microtasks, and sometimes a frame.
run: --browser

@ begin
# A simpler ring
A browser has no six phases, no nextTick and no setImmediate. It runs one task, drains the
microtasks, and about 60 times a second it also renders: it draws the page.

@ draw: start
requestAnimationFrame callbacks run just before the page is drawn. Nothing is drawn while
JavaScript runs, which is why slow code freezes a page.

@ draw: end
? In which order are the lines printed from here?
[ ] more, micro, task
[ ] micro, task, more
[x] micro, more, task
Microtasks follow every callback here too. Then the rest of this frame's callbacks run, and only
after the frame comes the next task.

@ task: start
In a browser a delay of 0 really is 0. But once timers have set timers more than five deep, any
delay under 4 ms becomes 4 ms. That rule is the browser's alone.
*/
