function block(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
const a = () => console.log('a');
const b = () => console.log('b');
const c = () => console.log('c');
setTimeout(a, 100);
setTimeout(b, 150);
block(120);
setTimeout(c, 100);
block(200);

/* loopscope
title: Blocking
about: Slow code makes every timer late, and can even reorder them.
run: --detail tasks

@ begin
# Blocking the loop
block keeps the stack busy, as a big JSON.parse or a readFileSync would. While it does, the loop
stands still: in a server, every other request waits.

@ c: wait
# Late timers
? a was due at 100 ms, b is due at 150 and c, set just now, at 220. The script will block until
320. In which order are the lines printed?
[ ] a, b, c
[x] a, c, b
[ ] c, b, a
"Timers fire in the order they are due" holds only while the loop keeps up. Node keeps one list for
each delay, and runs all that is due in one list (100 ms: a and c) before it looks at the next.

@ c: start
c runs before b, although b was due 70 ms earlier. If one thing must follow another, chain them
with a callback or an await. Do not rely on their delays.
*/
