const { log } = console;
const onError = () => log('error');
const onCheck = () => log('check');
const onClose = () => log('close');
require('net').connect('/no/socket')
  .on('error', onError)
  .on('close', onClose);
setImmediate(onCheck);

/* loopscope
title: Pending and close
about: The two phases that you rarely see at work.

@ begin
# Pending
A socket is a connection to another program. This script tries to open one that does not exist, and
listens for its error and its closing.

@ wait
The system says no at once. But a callback must never run in the middle of the code that asked
for it, so the news is put off.

@ phase pending
Results that were known at once and put off are delivered here, in pending. Node's own callback
for the connect runs first, and passes the error on to onError with a tick.

@ onError: end
# Close
? The failed socket is being closed. In which order are the lines printed from here?
[ ] close, check
[x] check, close
Follow the ring: from pending, the loop comes to check before it comes to close.

@ onClose: start
The close phase is the last word on a socket: its resources are gone, and no more of its callbacks
will follow.

@ finish
# To remember
Pending delivers results that were put off, and close tidies up. You have now seen a callback in
every phase that can run one.
*/
