'use strict';
const net = require('node:net');
const readline = require('node:readline');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');

const subscribers = new Set();
const broker = net.createServer((socket) => {
  readline.createInterface({ input: socket }).on('line', (command) => {
    if (command === 'SUBSCRIBE') subscribers.add(socket);
    socket.write(`${command === 'PUBLISH' ? subscribers.size : 'ok'}\n`);
  });
});

async function openClient() {
  const socket = net.connect(broker.address().port, '127.0.0.1');
  const replies = readline.createInterface({ input: socket });
  const send = async (command) => {
    socket.write(`${command}\n`);
    return (await once(replies, 'line'))[0];
  };
  await send('PING');
  return { send, close: () => socket.end() };
}

broker.listen(0, '127.0.0.1', async () => {
  const listener = await openClient();
  const publisher = await openClient();
  const subscribed = listener.send('SUBSCRIBE');
  await sleep(60);
  const reached = await publisher.send('PUBLISH');
  await subscribed;
  console.log(reached === '1' ? 'ok the event was delivered' : `FAIL the event reached ${reached} subscribers`);
  process.exitCode = reached === '1' ? 0 : 1;
  listener.close();
  publisher.close();
  broker.close();
});
