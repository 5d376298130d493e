// Every event of a client, with the turns between them marked by immediates.
const net = require('net');
const file = require('path').join(require('os').tmpdir(), `loop-case-${process.pid}.sock`);
const server = net.createServer((socket) => socket.once('data', (data) => socket.end(`${data}!`)));
server.listen(file, () => {
  console.log('listening', server.address() === file);
  const client = net.connect(file);
  console.log(client.readyState, client.write('héllo', () => console.log('written')));
  client.setEncoding('utf8');
  for (const event of ['connect', 'ready', 'data', 'end', 'finish', 'close']) {
    client.on(event, (...args) => {
      console.log(event, client.readyState, ...args);
      process.nextTick(() => console.log('  tick after', event));
      Promise.resolve().then(() => console.log('  promise after', event));
    });
  }
  client.on('end', () => setImmediate(() => console.log('  immediate after end')));
  client.on('close', () => server.close(() => console.log('gone', !require('fs').existsSync(file))));
});
process.nextTick(() => console.log('tick'));
console.log('main');
