const { log } = console;
const wait = (ms) =>
  new Promise((r) => setTimeout(r, ms));
async function save(ms) {
  await wait(ms);
  log(ms);
}
async function main() {
  await [400, 200].forEach(save);
  log('A');
  for (const ms of [900, 100])
    await save(ms);
}
main();

/* loopscope
title: await in forEach
about: forEach does not wait, whatever its callback does.
panels: apis promises

@ begin
# A loop that does not wait
main means to save two things, one after the other, and to print A when both are done. There is an
await in save, and another in front of forEach.

@ line "forEach"
? What is printed next?
[ ] 400
[ ] 200
[x] A
An await pauses only the function that it is in. save returns a promise, forEach throws that away and
goes on, and main is left awaiting undefined.

@ output A
main thinks that all is saved. Yet both calls of save are still pending, and nobody waits on their
promises. If one failed, main would never know.

@ output 400
# A loop that does
? forEach gave 200 before 400. Meanwhile main has begun a for…of loop. In which order are the lines
printed from here?
[x] 900, 100
[ ] 100, 900
for…of has no callback, so its await pauses main itself. save(100) is not even called until save(900)
is done.

@ finish
# To remember
For one at a time, use for…of with await. For all at once, use await Promise.all(items.map(save)).
Never give forEach an async callback that you need to wait for.
*/
