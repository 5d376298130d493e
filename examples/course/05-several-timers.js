const beat = setInterval(function drum() {
  console.log('drum');
}, 1000);
setTimeout(function stop() {
  clearInterval(beat);
  console.log('stop');
}, 2500);
setTimeout(function bell() {
  console.log('bell');
}, 500);

/* loopscope
title: Several timers
about: Timers count down side by side, and an interval comes back.
panels: stack apis macrotasks

@ begin
# Side by side
JavaScript runs one thing at a time, but the host can wait for any number of things at once.

@ script: end
? Three timers are counting down together. Which callback runs next?
[ ] drum
[ ] stop
[x] bell
bell was set last but is due first. The delays do not add up: each one counts from the moment of
its own call.

@ drum: wait #2
? An interval goes back to the host after every run. In which order are the lines printed from here?
[ ] stop
[x] drum, stop
[ ] drum, drum, stop
drum is due again at about 2000 ms, which is before stop at 2500. Its next beat, at 3000, will
never come.

@ drum: cancel
clearInterval takes the timer away from the host. With nothing left to wait for, the program can
end. Without this line it would run for ever.
*/
