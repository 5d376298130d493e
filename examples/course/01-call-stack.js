function square(n) {
  return n * n;
}
function report(n) {
  console.log(square(n));
}
report(3);
console.log('done');

/* loopscope
title: The call stack
about: JavaScript does one thing at a time, and the stack shows which.
panels: stack

@ begin
# One thing at a time
You are about to watch this script run, one small step at a time. Press the right arrow for a
step, the left arrow to go back, or space to play. Playing stops at each note like this one.

@ script: call report
Calling a function puts a frame on top of the call stack. Only the top frame runs. The script,
underneath, waits on line 7 until report has returned.

@ script: call square
report needs the result of square before it can print, so a third frame goes on top. Read the
stack from the top down: square was called by report, which was called by the script.

@ script: return
? square has returned. What is printed next?
[ ] done
[x] 9
[ ] 3
A return takes the top frame off, and the frame below carries on from where it stopped. That is
report, which still has to call console.log.

@ script: end
The stack is empty and nothing else was asked for, so the program ends. Remember this: while
anything is on the stack, no other JavaScript can run. The rest of the course follows from it.
*/
