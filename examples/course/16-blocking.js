function block(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
const { log } = console;
const timerA = () => log('A');
const timerB = () => log('B');
const timerC = () => log('C');
setTimeout(timerA, 100);
setTimeout(timerB, 150);
block(120);
setTimeout(timerC, 100);
block(200);

/* loopscope
title: Blocking
about: Slow code makes every timer late, and can even reorder them.
panels: stack apis macrotasks
run: --detail tasks

@ begin
# Blocking the loop
Here block() keeps the stack busy, as a big JSON.parse or a readFileSync would. The loop stands still
meanwhile: in a server, every other request waits. This lesson leaves out single calls and lines.

@ timerC: wait
# Late timers
? A was due at 100 ms, B is due at 150 and C, set just now, at 220. The script will block until
320. In which order are the lines printed?
[ ] A, B, C
[x] A, C, B
[ ] C, B, A
"Timers fire in the order they are due" holds only while the loop keeps up. Node keeps one list for
each delay, and runs all that is due in one list (100 ms: A and C) before it looks at the next.

@ timerC: start
C runs before B, although B was due 70 ms earlier.

@ finish
# To remember
Slow code makes everything late. If one thing must follow another, chain them with a callback or an
await. Do not rely on their delays.
*/
