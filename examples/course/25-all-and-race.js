const { log } = console;
const wait = (ms) => new Promise(
  (r) => setTimeout(r, ms, ms));
const onAll = (v) => log(...v);
const onRace = (v) => log(v);
const two = [wait(900), wait(300)];
Promise.all(two).then(onAll);
Promise.race(two).then(onRace);

/* loopscope
title: Promise.all and Promise.race
about: Wait for every result, or only for the first.
panels: apis microtasks promises

@ begin
# Several at once
wait(ms) gives a promise that is fulfilled after that many milliseconds, with ms as its value. This
script makes two, and waits for them in two ways.

@ line "Promise.all"
Both timers are running already. Promise.all and Promise.race start nothing: they only listen to the
promises that you give them.

@ script: end
? Promise.all was called before Promise.race. What is printed next?
[ ] 900 300
[ ] 900
[x] 300
Promise.race settles as soon as any one of its promises does. Promise.all is fulfilled only when all
of them are.

@ onRace: end
# The loser runs on
? The race is over, but it has not cancelled wait(900). What is printed next?
[ ] 300 900
[x] 900 300
[ ] 900
Promise.all puts the values in the order of your array, not in the order in which they came.

@ finish
# To remember
Two waits took 900 ms, not 1200. One rejection rejects Promise.all at once, and the other work goes
on. To hear how each one ended, use Promise.allSettled.
*/
