const { body } = document;
function work(text) {
  const end = Date.now() + 200;
  while (Date.now() < end);
  console.log(body.textContent = text);
}
const onFrame = () =>
  setTimeout(work, 0, 'D');
setTimeout(function first() {
  body.textContent = 'A';
  queueMicrotask(() => work('B'));
}, 100);
setTimeout(function second() {
  body.textContent = 'C';
  requestAnimationFrame(onFrame);
}, 1000);

/* loopscope
title: The spinner that never shows
about: A page is painted between tasks, and never during one.
section: Bugs from real life
panels: microtasks page
run: --browser

@ begin
# Changed is not painted
Think of A and C as a spinner, and of B and D as the result of slow work. The script tries twice to
show the spinner first. Page shows what a person would see.

@ first: end
? The document says A now, and the work is put off to a microtask. What is painted next?
[ ] A
[x] B
The browser cannot paint until the task is over and the microtasks are drained. By then the text is B.
An await of something that is ready is no better.

@ microtask: end
The page has been frozen for 200 ms, and A was never on screen.

@ onFrame: end
# Letting it paint
? This time the work waits for a frame, and then for a timer. What is painted next?
[x] C
[ ] D
onFrame runs just before the paint, so a task that it sets up comes after the paint. A timer alone
might run before the next frame.

@ work: start
C is on screen while the work runs. The page still cannot answer a click, though.

@ finish
# To remember
To show something before slow work, give the browser a frame first. To keep the page alive as well,
split the work into tasks, or move it to a worker.
*/
