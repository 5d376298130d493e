'use strict';
const net = require('node:net');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');

function createMetrics(port) {
  let connected = false;
  const socket = net.connect(port, '127.0.0.1');
  const ready = once(socket, 'connect').then(() => (connected = true));
  return {
    count(name) {
      if (connected) socket.write(`${name};`);
    },
    close: () => ready.then(() => socket.end()),
  };
}

const collector = net.createServer(async (socket) => {
  collector.close();
  const received = await text(socket);
  const ok = received === 'started;';
  console.log(ok ? 'ok the start was counted' : `FAIL the collector got ${JSON.stringify(received)}`);
  process.exitCode = ok ? 0 : 1;
});

collector.listen(0, '127.0.0.1', async () => {
  const metrics = createMetrics(collector.address().port);
  await sleep(60);
  metrics.count('started');
  await metrics.close();
});
