const fs = require('node:fs');
const { log } = console;
const onTimer = () => log('timer');
const onCheck = () => log('check');
fs.stat('.', function onFile() {
  setTimeout(onTimer, 0);
  setImmediate(onCheck);
});

/* loopscope
title: The six phases
about: The callback queue is really several, visited in a ring.
section: Node's loop

@ begin
# The ring
"The callback queue" was a simplification. Node has a queue for each kind of macrotask, and its
loop visits them in a fixed ring of six phases. One trip round the ring is a turn.

@ onFile: wait
fs.stat asks about a file. That is input and output, or I/O. The request is left with the host, as
a timer is. This work is done on another thread.

@ phase poll
The loop has begun, and found nothing to do in its first three phases: timers (timers that are
due), pending (a few I/O results that were put off) and idle/prepare (for Node's own use).

@ onFile: start
In poll the loop collects finished I/O and runs its callbacks. When there is nothing at all to
do, this is also where it sleeps.

@ onFile: call setImmediate
setImmediate is new here. It has no delay: its callback, an immediate, joins the queue of the check
phase.

@ onFile: end
? Look at the ring: the loop is in poll. Which callback runs next?
[x] onCheck
[ ] onTimer
The ring goes from poll to check. Timers have no priority: they wait until the
ring comes round to them, even if they are due.

@ onCheck: start
After check comes close, which tells sockets and the like that they have been closed. Then the ring
is back at timers.

@ onTimer: start
# Where a turn begins
"Timers come first" is only where people start counting, as this lesson does. Since Node 20 the
real code runs them last, after close, plus once before the first turn. On a ring, that is the
same order.

@ finish
# To remember
Timers, pending, idle/prepare, poll, check, close. When two callbacks wait in different phases, the
ring decides which runs first, not the order in which they were asked for.
*/
