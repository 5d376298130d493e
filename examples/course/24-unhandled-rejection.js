const { log } = console;
async function save() {
  throw new Error('E');
}
async function main() {
  try { save(); log('A'); }
  catch { log('B'); }
  try { await save(); log('C'); }
  catch { log('D'); }
}
const lost = (e) => log(e.message);
process.on('unhandledRejection', lost);
main();

/* loopscope
title: The error that gets away
about: try and catch see a rejection only through await.
panels: stack promises

@ begin
# A missing await
main calls save twice, each time inside a try, and save fails both times. The only difference is one
await.

@ line "try { save()"
? The first call has no await. What is printed next?
[x] A
[ ] B
[ ] E
An async function never throws at its caller. It returns a rejected promise, and to the try that is a
value like any other.

@ output A
Look at Promises: the promise of save() is rejected, and nobody is waiting to hear of it.

@ line "await save()"
? The second call has an await. What is printed next?
[ ] C
[x] D
[ ] E
await turns a rejection back into a throw, at the place where the function goes on. That is inside the
try, so the catch gets it.

@ output E
# Unhandled
The microtasks are drained and the first promise still has no handler, so Node reports it. Without
this listener, that would end the process with an error.

@ finish
# To remember
Every promise needs someone to await it, return it or .catch() it. A try around a call with no await
does not catch its rejection.
*/
