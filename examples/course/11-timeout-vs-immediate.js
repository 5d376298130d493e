setTimeout(function onTimer() {
  console.log('timeout');
}, 0);
setImmediate(function onCheck() {
  console.log('immediate');
});

/* loopscope
title: Timeout against immediate
about: An order that depends on the clock, and how to tell.

@ begin
# A real race
So far you could work out every order in advance. Not this one: real Node prints these two lines one way
on some runs, and the other way on others.

@ onTimer: wait
The 0 becomes 1 ms. The immediate needs no clock: it will go straight into the check queue.

@ script: end
The loop is about to look at its timers. If that millisecond has passed by then, onTimer runs
first. If not, the loop moves on, reaches check, and onCheck runs first.

@ onTimer: start
In this run the millisecond had passed. That was luck, not a rule.
[viewer] Press x to explore: it lists every order that timing allows.

@ finish
# To remember
From the main script, this order is a race. From an I/O callback, as in "The six phases", the
immediate always wins, because check comes straight after poll.
*/
