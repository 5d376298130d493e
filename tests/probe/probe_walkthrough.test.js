// docs/node.md finds the bug in docs/seats.js. This takes the same steps.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const { assertLaws } = require('../conformance/laws.js');
const support = require('../support/loopscope.js');
const { cleanEnv, needsProbe, runsOf } = require('./support.js');

const { loopscope, root, scratch, start, traceEvents, waitFor } = support;

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Both requests go in one write, so that they overlap however busy the machine is. */
async function bookTwice(port) {
  let answers = '';
  let socket;
  await waitFor('two bookings', () => {
    if (!socket || socket.destroyed) {
      socket = net.connect(port, '127.0.0.1').on('error', () => {});
      socket.on('data', (bytes) => (answers += bytes));
      socket.write(
        ['ada', 'bob'].map((name) => `GET /${name} HTTP/1.1\r\nHost: a\r\n\r\n`).join(''),
      );
    }
    return answers.match(/booked/g)?.length === 2;
  });
  socket.destroy();
}

test('the seat is sold twice, and the trace shows how', needsProbe, async () => {
  const recording = path.join(scratch(), 'seats.loop');
  const port = await freePort();
  const options = { cwd: root, env: cleanEnv({ PORT: port }) };
  const server = start(['record', '--node', 'docs/seats.js', '-o', recording], options);
  await bookTwice(port);
  server.child.kill('SIGINT');
  await server.ended;

  const events = traceEvents([recording]);
  assertLaws(events);
  const printing = runsOf(events).filter(({ printed }) => /ada|bob/.test(printed));
  assert.deepEqual(
    printing.map(({ name, phase, printed }) => [name, phase, printed]),
    [
      ['onRequest', 'poll', 'ada sees 1 free\n'],
      ['onRequest', 'poll', 'bob sees 1 free\n'],
      ['book', 'timers', 'ada booked, 0 left\n'],
      ['book', 'timers', 'bob booked, -1 left\n'],
    ],
  );
  const source = fs.readFileSync(path.join(root, 'docs', 'seats.js'), 'utf8').split('\n');
  assert.match(source[printing[2].line - 1], /await sleep/);

  const why = ['why', recording, 'bob sees', 'ada booked'];
  assert.match(loopscope(why).stdout, /timing/i);
  assert.equal(loopscope([...why, '--require-guaranteed']).status, 1);
});
