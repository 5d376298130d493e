// libuv knows at once that the path is missing, and reports it in the pending phase: after the
// timers, and before the immediates.
const net = require('net');
setTimeout(() => {
  const socket = net.connect('no-such.sock');
  socket.on('error', (error) => console.log(error.message, JSON.stringify(error)));
  socket.on('close', (hadError) => console.log('close', hadError));
  setImmediate(() => console.log('immediate'));
  process.nextTick(() => console.log('tick'));
}, 1);
