const { body } = document;
body.innerHTML = '<p id=go>go</p>';
const go = body.firstChild;
function tapA() {
  queueMicrotask(function micro() {
    console.log('micro');
  });
}
function tapB() {
  console.log('B');
}
go.addEventListener('click', tapA);
go.addEventListener('click', tapB);
go.click();

/* loopscope
title: A click, real and scripted
about: The same listeners, in two different orders.
panels: stack apis macrotasks microtasks
run: --browser --click go

@ begin
# A scripted click
This element has two listeners: callbacks that run when it is clicked. First the script clicks it,
with go.click(). Then, once the script is over, a person does.

@ micro: enqueue
? Look at the stack: the script is still on it. What is printed next?
[ ] micro
[x] B
go.click() calls the listeners like ordinary functions. Microtasks run only when the stack is
empty, so this one has to wait for the end of the script.

@ micro: enqueue #2
# A real click
? Now a person has clicked, and no script is under the listener. What is printed next?
[x] micro
[ ] B
When the first listener returns the stack is empty, so the microtasks run before the second. A test
that calls click() can therefore see another order than your users do.

@ finish
# To remember
One rule has run through it all: nothing interrupts the stack, and when it empties, microtasks go
first.
[viewer] To practise, press q, paste code of your own, and try p to predict each callback.
*/
