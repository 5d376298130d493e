setTimeout(function onAlarm() {
  console.log('A');
}, 0);
function work() {
  const end = Date.now() + 200;
  while (Date.now() < end);
  console.log('B');
}
work();

/* loopscope
title: A delay is a minimum
about: A timer says "not before". It never says "exactly then".
panels: stack apis macrotasks

@ begin
# Zero is not now
This script asks for onAlarm to run after 0 ms, and then keeps busy for 200 ms.

@ onAlarm: wait
You may have read that a delay of 0 means at once, or that it means 4 ms. In Node it is neither:
any delay below 1 becomes 1 ms. The 4 ms rule belongs to browsers, and comes later in the course.

@ script: call work
? The timer is due in 1 ms, and work() will take 200. In which order are the lines printed?
[x] B, A
[ ] A, B
A timer that is due cannot push its way onto the stack. It has to wait until work() has
returned and the script has ended. The many laps of the while loop are shown as one step.

@ onAlarm: start
Look at the clock: onAlarm asked for no delay, and got more than 200 ms.

@ finish
# To remember
A delay is the least time that a callback will wait. How much longer it waits depends on what else
is running.
*/
