console.log('A');
setTimeout(function onTimer() {
  console.log('B');
}, 2000);
console.log('C');

/* loopscope
title: Web APIs and callbacks
about: The host does the waiting, and the callback queue brings the result back.
panels: stack apis macrotasks

@ begin
# Waiting without stopping
With only one stack, waiting two seconds would freeze everything. So JavaScript leaves the waiting
to its host: the browser, or Node. The host's services are usually called Web APIs.

@ onTimer: wait
? The script has handed onTimer to the host, which starts a timer. What is printed next?
[ ] B
[x] C
setTimeout does not wait, and it does not call onTimer. It returns at once and the script goes on.
A function that is handed over to be called later is a callback.

@ script: end
The stack is empty, but the program is not over: the host still holds a timer.

@ onTimer: enqueue
# The callback queue
The time is up. The host cannot interrupt JavaScript, so it puts onTimer in the callback queue.
A callback in this queue is also called a macrotask, which is the name on the panel.

@ onTimer: start
The stack was empty, so onTimer has left the queue and runs. What moved it is the event loop.

@ finish
# To remember
This is the event loop's whole job: when the stack is empty, take the first callback from the
queue and run it to its end. Then do it again, until nothing is queued or waiting.
*/
