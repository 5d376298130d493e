const fs = require('node:fs');
const { log } = console;
const onRead = () => log('A');
const turn2 = () => log('B');
fs.readFile('/dev/null', onRead);
setImmediate(function turn1() {
  setImmediate(turn2);
});

/* loopscope
title: I/O and the poll phase
about: One readFile takes four trips, and calls back in poll.

@ begin
# Reading a file
This script reads an empty file, which could hardly be quicker. Meanwhile two immediates count the
turns of the loop: an immediate that is set during check has to wait for the next turn.

@ script: end
? In which order are the lines printed?
[x] B, A
[ ] A, B
readFile looks like one operation but, up to Node 24, it is four: open, ask the size, read, close.
Each is a trip to another thread, and each result is collected in the poll phase of a different turn.

@ turn2: end
? Two turns are nearly over, and the file is still being read. In which phase does onRead run?
[ ] pending
[ ] check
[x] poll
Many accounts put file callbacks in pending, because of its old name, "I/O callbacks". They run
in poll.

@ onRead: start
Here it is, in poll. The ring says turn 4: one turn for each trip.

@ finish
# To remember
I/O calls back in poll, and it can take several turns to get there. All that time the stack is free
for other work.
*/
