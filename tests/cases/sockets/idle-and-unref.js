// 'timeout' only reports silence; and what is unref'd does not hold the program.
const net = require('net');
const server = net.createServer((socket) => {
  socket.setTimeout(10, () => {
    console.log('timeout', socket.destroyed);
    socket.unref();
    server.unref();
  });
});
server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').unref());
process.on('exit', () => console.log('exit', server.listening));
