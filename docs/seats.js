// A booking server with an ordering bug: it can sell its last seat twice. See docs/node.md.
'use strict';

const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');

let seats = 1;

async function book(name) {
  if (seats === 0) return 'sold out';
  console.log(`${name} sees ${seats} free`);
  await sleep(200); // stands for a call to the payment service
  seats -= 1;
  console.log(`${name} booked, ${seats} left`);
  return 'booked';
}

const server = http.createServer(async function onRequest(request, response) {
  response.end(`${await book(request.url.slice(1))}\n`);
});

server.listen(process.env.PORT ?? 8080, '127.0.0.1', function onListening() {
  console.log(`listening on port ${server.address().port}`);
});
