// What the recorded cases cannot show of fs and net: phases and sites.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { scratch, traceEvents } = require('../support/loopscope');

/** The phase in which each line of output was written. */
function phasesOf(events) {
  const phases = {};
  let current;
  for (const { event, phase, text } of events) {
    if (event === 'phase') current = phase;
    if (event === 'output') phases[text.trim()] = current;
  }
  return phases;
}

for (const clock of ['virtual', 'real']) {
  test(`callbacks run in pending, poll and close on the ${clock} clock`, () => {
    const script = `
      require('fs').stat('.', () => console.log('stat'));
      require('net').connect('missing.sock')
        .on('error', () => console.log('error'))
        .on('close', () => console.log('close'));`;
    const events = traceEvents(['--clock', clock, '-e', script], { cwd: scratch() });
    assert.deepEqual(phasesOf(events), { error: 'pending', stat: 'poll', close: 'close' });
  });
}

test('a file read is one task, with the name of its callback and the line that asked', () => {
  const cwd = scratch({
    'read.js': `const fs = require('fs');\nfs.readFile('read.js', function got() {});`,
  });
  const tasks = traceEvents(['read.js'], { cwd }).filter(({ kind }) => kind === 'fs');
  assert.deepEqual(
    tasks.map(({ api, name, line }) => [api, name, line]),
    [['fs.readFile', 'got', 2]],
  );
});

test('a task that a socket starts by itself has the line that opened the socket', () => {
  const script = `const server = require('net').createServer().listen(0, '127.0.0.1', () => {
    require('net').connect(server.address().port, '127.0.0.1', function () { this.end(); server.unref(); });
  });`;
  const connect = traceEvents(['-e', script]).find(
    ({ kind, api }) => kind === 'net' && api === 'net.connect',
  );
  assert.equal(connect.line, 2);
});
