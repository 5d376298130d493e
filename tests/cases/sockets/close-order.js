// Sockets destroyed together report 'close' last first, and the server's 'close' is only a tick.
const net = require('net');
const sockets = [];
const server = net.createServer((socket) => {
  if (sockets.push(socket) < 3) return;
  server.close(() => console.log('server close'));
  sockets.forEach((each, index) => each.on('close', () => console.log('close', index)).destroy());
  setImmediate(() => console.log('immediate'));
});
server.listen(0, '127.0.0.1', () => {
  for (let i = 0; i < 3; i++) net.connect(server.address().port, '127.0.0.1').on('error', () => {});
});
