// A write too large for the kernel returns false, and 'drain' comes before its callback.
const net = require('net');
const text = '€'.repeat(2 * 1024 * 1024);
const server = net.createServer((socket) => socket.pipe(socket));
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1', async () => {
    console.log(client.write(text, () => {
      console.log('written');
      client.end();
    }));
    client.on('drain', () => console.log('drain'));
    let echo = '';
    for await (const piece of client.setEncoding('utf8')) echo += piece;
    console.log(echo === text, client.bytesRead, client.bytesWritten);
    server.close();
  });
});
