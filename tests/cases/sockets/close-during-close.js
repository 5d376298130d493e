// What is closed during the close phase waits for the next, and there too the newest goes first.
const net = require('node:net');
const server = net.createServer((socket) => socket.resume().on('error', () => {}));
const sockets = {};
let open = 0;

function closeAll() {
  sockets.a.destroy();
  sockets.b.destroy();
  setImmediate(() => sockets.c.destroy());
}

function closeRest() {
  sockets.d.destroy();
  sockets.e.destroy();
  setImmediate(() => sockets.f.destroy());
}

server.listen(0, '127.0.0.1', () => {
  for (const name of 'abcdef') {
    sockets[name] = net.connect(server.address().port, '127.0.0.1');
    sockets[name].on('connect', () => ++open === 6 && closeAll());
    sockets[name].on('close', () => console.log(name));
  }
  sockets.c.on('close', closeRest);
  sockets.d.on('close', () => server.close());
});
