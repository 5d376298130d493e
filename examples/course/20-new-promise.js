const { log } = console;
function start(resolve) {
  log('A');
  setTimeout(function onTimer() {
    resolve(1);
    resolve(2);
    log('B');
  }, 1000);
}
const show = (value) => log(value);
new Promise(start).then(show);
log('C');

/* loopscope
title: new Promise
about: What runs at once, what runs later, and what resolve really does.
section: Promises in depth
panels: stack apis microtasks promises

@ begin
# Making a promise
new Promise takes a function, the executor, and hands it resolve. A promise starts out pending.
Calling resolve with a value fulfills it.

@ script: start
? The executor here is start. What is printed next?
[x] A
[ ] B
[ ] C
The executor is called at once, on top of the script. Wrapping code in a promise does not put it off,
and does not move it to another thread.

@ script: end
Look at Promises. The promise is pending, and show waits on it. show is in no queue yet: a promise does
no work of its own, it only remembers who wants the result.

@ onTimer: start
# Settling it
? resolve is about to be called twice. In which order are the lines printed from here?
[ ] 1, 2, B
[ ] 1, B
[x] B, 1
[ ] B, 2
resolve does not call show: it queues it, and onTimer runs on. And a promise settles only once, so
the second resolve does nothing.

@ show: start
The stack has emptied, so show runs as a microtask, with the first value.

@ finish
# To remember
The executor runs now. A .then() callback always runs later, as a microtask. resolve is not return:
the code after it still runs.
*/
