// Writing to a peer that has gone is an error for the script, not a signal that kills it.
const net = require('net');
const file = require('path').join(require('os').tmpdir(), `loop-case-${process.pid}.peer`);
const server = net.createServer((socket) => {
  client.destroy();
  socket.on('error', (error) => console.log('error', error.message));
  socket.on('close', (hadError) => server.close(() => console.log('closed', hadError)));
  socket.write('anyone?', (error) => console.log('callback', error.code));
  console.log('written');
});
server.listen(file);
const client = net.connect(file);
