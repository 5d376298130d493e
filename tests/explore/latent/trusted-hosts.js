'use strict';
const dns = require('node:dns');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');

const trusted = new Set();
function trust(host) {
  return new Promise((resolve, reject) => {
    dns.lookup(host, { family: 4, all: true }, (error, found) => {
      if (error) return reject(error);
      for (const { address } of found) trusted.add(address);
      resolve();
    });
  });
}

trust('localhost');
const server = net.createServer((socket) => {
  socket.end(trusted.has(socket.remoteAddress) ? 'welcome' : 'forbidden');
});

server.listen(0, '127.0.0.1', async () => {
  await sleep(70);
  const answer = await text(net.connect(server.address().port, '127.0.0.1'));
  console.log(answer === 'welcome' ? 'ok a trusted host got in' : `FAIL a trusted host is ${answer}`);
  process.exitCode = answer === 'welcome' ? 0 : 1;
  server.close();
});
