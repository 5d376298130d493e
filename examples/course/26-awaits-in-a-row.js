const wait = (ms) =>
  new Promise((r) => setTimeout(r, ms));
async function inRow() {
  await wait(400);
  await wait(500);
  console.log('A');
}
async function atOnce() {
  const both = [wait(600), wait(700)];
  await Promise.all(both);
  console.log('B');
}
inRow();
atOnce();

/* loopscope
title: In a row, or side by side
about: Where you put await decides whether waits add up.
panels: apis promises

@ begin
# Two ways to wait twice
? inRow waits 400 and 500 ms, and atOnce waits 600 and 700. In which order are the lines printed?
[ ] A, B
[x] B, A
Work starts when you call the function, not when you await. inRow makes its second call only after the
first wait. atOnce makes both calls, and then waits.

@ script: end
Count the timers under Web APIs: three, not four. wait(500) does not exist yet, because inRow is
paused on the line before it.

@ wait(500): wait
Only now, 400 ms in, does inRow start its second wait. The other two have been counting down all along.

@ output B
atOnce is done at about 700 ms: the time of its longest wait.

@ output A
inRow is done at about 900 ms: the sum of its waits.

@ finish
# To remember
Await in a row when a step needs the result of the one before. When it does not, start them all, and
await Promise.all.
*/
