function square(n) {
  return n * n;
}
function report(n) {
  console.log(square(n));
}
report(3);
console.log('A');

/* loopscope
title: The call stack
about: JavaScript does one thing at a time, and the stack shows which.
section: The stack and the queues
panels: stack

@ begin
# One thing at a time
You are about to watch this script run, one small step at a time. Playing stops at each note like
this one.
[viewer] Press → for a step, ← to go back, or space to play.

@ script: start
The call stack lists the code that has started and not yet finished. Each entry is a frame. The
first frame is the script itself.

@ script: call report
Calling a function puts a frame on top of the stack. Only the top frame runs. The script,
underneath, waits on line 7 until report() has returned.

@ script: call square
Before it can print, report() needs the result of square(), so a third frame goes on top. Read the
stack from the top down: each frame was called by the one below it.

@ script: return
? Now square() has returned. What is printed next?
[x] 9
[ ] A
[ ] 3
A return takes the top frame off, and the frame below carries on from where it stopped. That is
report(), which still has to call console.log.

@ finish
# To remember
While anything is on the stack, no other JavaScript can run. The rest of the course follows from
that.
[viewer] Press q for the list of lessons.
*/
