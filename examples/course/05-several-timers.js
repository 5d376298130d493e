function drum() {
  console.log('A');
}
function onStop() {
  clearInterval(id);
  console.log('B');
}
function onBell() {
  console.log('C');
}
const id = setInterval(drum, 900);
setTimeout(onStop, 2500);
setTimeout(onBell, 500);

/* loopscope
title: Several timers
about: Timers count down side by side, and an interval comes back.
panels: stack apis macrotasks

@ begin
# Side by side
JavaScript runs one thing at a time, but the host can wait for any number of things at once. This
script sets two timeouts and an interval, which is a timer that repeats.

@ script: end
? Three timers are counting down together. Which callback runs next?
[ ] drum
[ ] onStop
[x] onBell
It was set last but is due first. The delays do not add up: each one counts from the moment of its
own call.

@ drum: wait #2
? An interval goes back to the host after every run. In which order are the lines printed from here?
[ ] B
[x] A, B
[ ] A, A, B
The second beat is due at about 1800 ms, which is before onStop at 2500. The third, at 2700, will
never come.

@ drum: cancel
clearInterval takes the timer away from the host. Without this line the program would run for ever.

@ finish
# To remember
Timers wait side by side, and their callbacks run one at a time. The program ends when nothing is
left to wait for.
*/
