const fs = require('node:fs');
let count = 0;
function onFile() {
  if (++count === 6) console.log(count);
}
for (let i = 0; i < 6; i++)
  fs.stat('.', onFile);

/* loopscope
title: The thread pool
about: Four threads do Node's file work, and further jobs have to queue.
panels: stack apis

@ begin
# Who does the waiting?
Timers and sockets need no thread: the system watches them. But file work, dns.lookup, zlib and slow
crypto go to a pool of threads, four by default.

@ line "for ("
? The for loop asks about a file six times over. How many jobs are left waiting for a thread?
[ ] 0
[x] 2
[ ] 5
Four jobs get a thread each. The other two wait in the pool's own queue, although fs.stat returns at
once for all six.

@ script: end
The pool's row under Web APIs shows four jobs at work and two waiting. Your JavaScript is on none of
those threads: it has the main one to itself.

@ onFile: start
The results come back to the main thread, in the poll phase, and their callbacks run one at a time. Do
not count on their order.

@ finish
# To remember
The whole process shares one pool. Four slow password hashes can hold up every file read, while the
loop sits idle. UV_THREADPOOL_SIZE sets its size.
*/
