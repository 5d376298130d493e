const { log } = console;
const a1 = () => log('A1');
const a2 = () => log('A2');
const b1 = () => log('B1');
const b2 = () => log('B2');
Promise.resolve().then(a1).then(a2);
Promise.resolve().then(b1).then(b2);

/* loopscope
title: Two chains take turns
about: The interview puzzle, solved by watching one queue.
panels: microtasks promises

@ begin
# One queue for all
? Here are two chains, and neither has anything to wait for. In which order are the lines printed?
[ ] A1, A2, B1, B2
[x] A1, B1, A2, B2
A chain does not run in one go. Each link is a microtask of its own, and is queued only when the link
before it is done. Watch the queue.

@ script: end
a1 and b1 are queued, because their promises were fulfilled already. a2 and b2 still wait on theirs.

@ a1: end
? a1 is done, and that has queued a2. Which callback runs next?
[ ] a2
[x] b1
a2 joined at the back, behind b1. The queue knows nothing about chains: first in, first out.

@ finish
# To remember
To solve such a puzzle, write the queue down: run its first entry, and add at the back whatever that
sets free. Two async functions take turns in the same way.
*/
