const go = document.getElementById('go');
const { log } = console;
const micro = () => log('micro');
const two = () => log('two');
function one() {
  queueMicrotask(micro);
}
go.addEventListener('click', one);
go.addEventListener('click', two);
go.click();

/* loopscope
title: A click, real and scripted
about: The same listeners, in two different orders.
run: --browser --click go

@ begin
# A scripted click
This button has two listeners. First the script clicks it, with go.click(). Then, once the script
is over, a person does.

@ micro: enqueue
? Look at the stack: the script is still on it. What is printed next?
[ ] micro
[x] two
go.click() calls the listeners like ordinary functions. Microtasks run only when the stack is
empty, so micro has to wait for the end of the script.

@ micro: enqueue #2
# A real click
? Now a person has clicked, and no script is under the listener. What is printed next?
[x] micro
[ ] two
When one returns the stack is empty, so the microtasks run before the next listener. A test that
calls click() can therefore see another order than your users do.

@ finish
# The end
That is the course. One rule ran through all of it: nothing interrupts the stack, and when it
empties, microtasks go first. Now paste some code of your own, and press p to predict each callback.
*/
