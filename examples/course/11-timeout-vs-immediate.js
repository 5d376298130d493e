setTimeout(function timeout() {
  console.log('timeout');
}, 0);
setImmediate(function immediate() {
  console.log('immediate');
});

/* loopscope
title: Timeout against immediate
about: An order that depends on the clock, and how to tell.

@ begin
# A real race
So far you could work out every order in advance. Not this one: real Node prints these two lines one way
on some runs, and the other way on others.

@ timeout: wait
The 0 becomes 1 ms. The immediate needs no clock: it will go straight into the check queue.

@ script: end
The loop is about to look at its timers. If that millisecond has passed by then, timeout runs
first. If not, the loop moves on, reaches check, and immediate runs first.

@ timeout: start
In this run the millisecond had passed. That was luck, not a rule. To see every order that timing
allows, run "loopscope explore" on a script.

@ immediate: end
# Taking the luck out
In "The six phases" the same two calls were made inside an I/O callback. There the immediate
always wins, because check comes straight after poll.
*/
