// With allowHalfOpen a server may answer after the client has finished; the client may not go on.
const net = require('net');
const server = net.createServer({ allowHalfOpen: true }, (socket) => {
  socket.pause();
  setTimeout(() => {
    let request = '';
    socket.on('data', (data) => (request += data)).resume();
    socket.on('end', () => {
      console.log('server', socket.readyState, request);
      setImmediate(() => socket.end('answer'));
    });
  }, 5);
});
server.listen(0, 'localhost', () => {
  const client = net.connect({ port: server.address().port });
  client.write('one ');
  client.end('two');
  client.on('data', (data) => {
    console.log('client', data);
    client.write('more', (error) => console.log('callback', error.code));
  });
  client.on('error', (error) => console.log('error', error.code));
  client.on('close', () => server.close(() => console.log('closed')));
});
