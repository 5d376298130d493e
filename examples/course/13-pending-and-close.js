const net = require('node:net');
const { log } = console;
const check = () => log('check');
const closed = () => log('close');
net.connect('/no/such/socket')
  .on('close', closed)
  .on('error', function failed() {
    log('error');
    setImmediate(check);
  });

/* loopscope
title: Pending and close
about: The two phases that you rarely see at work.

@ begin
# Pending
This script connects to a local socket that does not exist. The system says no at once, but a
callback must never run in the middle of the code that asked for it. So the news is put off.

@ phase pending
Results that were known at once and put off are delivered here, in pending. Node passes the error
on to the listener with a tick, so watch the drain in this phase.

@ failed: end
# Close
? The failed socket is being closed. In which order are the lines printed from here?
[ ] close, check
[x] check, close
Follow the ring: check comes before close. The socket was closed before the immediate was set, but
between phases it is the ring that decides.

@ output close
The close phase is the last word on a socket: its resources are gone, and no more of its callbacks
will follow. You have now seen a callback in every phase that can run one.
*/
