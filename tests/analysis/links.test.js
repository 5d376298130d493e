// `why` across the processes, threads and parts of one run.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { loopscope, outputOf, scratch, traceEvents } = require('../support/loopscope');

const skip = parseInt(process.versions.node) < 20 && '--node needs Node 20';

/** Records main.js, which must print what it does on Node alone, in whatever order. */
function record(files, printsTimes = false) {
  const cwd = scratch(files);
  const recorded = loopscope(['record', '-o', 'x.loop', '--node', 'main.js'], { cwd });
  assert.equal(recorded.status, 0, recorded.stderr);
  const plain = spawnSync(process.execPath, ['main.js'], { cwd, encoding: 'utf8' });
  const replayed = outputOf(traceEvents(['x.loop', '--only', 'terminal'], { cwd }));
  if (!printsTimes) assert.deepEqual(replayed.split('\n').sort(), plain.stdout.split('\n').sort());
  const why = (...args) => loopscope(['why', 'x.loop', ...args], { cwd });
  const json = (...args) => {
    const { stdout, stderr, status } = why('--json', ...args);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  };
  const links = (...args) =>
    (json(...args).links ?? []).map((link) => `${link.link} ${link.file}:${link.line}`);
  return { why, json, links };
}

const unwrapped = (text) => text.replace(/\s+/g, ' ');

test('a worker: its start, its messages and the orders that they prove', { skip }, () => {
  const { why, json, links } = record({
    'main.js': `const { Worker } = require('node:worker_threads');
      console.log('before');
      const worker = new Worker('./worker.js');
      setTimeout(function ask() { worker.postMessage(1); });
      setImmediate(function aside() {});
      worker.once('message', function answered() { console.log('answer'); });`,
    'worker.js': `const { parentPort } = require('node:worker_threads');
      setImmediate(function boot() {});
      parentPort.once('message', () => setImmediate(function work() {
        parentPort.postMessage(2);
      }));`,
  });
  assert.deepEqual(links('boot'), ['spawn main.js:3']);
  assert.deepEqual(links('answer'), ['message worker.js:4', 'message main.js:4']);
  assert.equal(json('work').process, 'p2');
  const text = unwrapped(why('work').stdout);
  assert.match(text, /^In p2 `worker worker.js`: work ran/);
  assert.match(text, /p2 got a message that was sent at .* by ask at main.js:4, in p1 /);

  for (const pair of [
    ['before', 'boot'],
    ['ask', 'work'],
    ['work', 'answer'],
    ['ask', 'answer'],
  ]) {
    const { first, verdict } = json(...pair);
    assert.deepEqual([first, verdict], ['a', 'guaranteed'], pair.join());
    assert.equal(why('--require-guaranteed', ...pair.reverse()).status, 1, pair.join());
  }
  assert.equal(why('--require-guaranteed', 'before', 'boot').status, 0);
  assert.match(JSON.stringify(json('ask', 'work').unless), /"aside"/);
  for (const pair of [
    ['aside', 'boot'],
    ['aside', 'work'],
    ['ask', 'boot'],
  ]) {
    const { verdict, margin, a, b } = json(...pair);
    assert.equal(verdict, 'timing', pair.join());
    assert.ok(Math.abs(margin - Math.abs(a.time - b.time)) < 0.001);
  }
  assert.match(why('ask', 'work').stdout, /^Guaranteed/m);
  assert.doesNotMatch(why('aside', 'work').stdout, /guaranteed/i);
});

test('fork: only real messages count, even those that wait for a listener', { skip }, () => {
  const { links } = record({
    'main.js': `const child = require('node:child_process').fork('child.js');
      child.send('a');
      try { child.send(1n); } catch {}
      child.send({ cmd: 'NODE_OWN' });
      child.send('b');
      child.send({ cmd: 'NODE_LAST' });
      child.on('message', (text) => { console.log('back ' + text); if (text === 'b') child.disconnect(); });`,
    'child.js': `process.channel.ref();
      process.emit('message', 'fake', undefined);
      process.on('internalMessage', ({ cmd }) => cmd === 'NODE_LAST' &&
        process.on('message', (text) => process.send(text)));`,
  });
  assert.deepEqual(links('back a'), ['message child.js:4', 'message main.js:2']);
  assert.deepEqual(links('back b'), ['message child.js:4', 'message main.js:5']);
});

test('cluster: a name that several workers have must be chosen', { skip }, () => {
  const { why, links, json } = record({
    'main.js': `const cluster = require('node:cluster');
      if (cluster.isPrimary) {
        cluster.fork().send('one');
        cluster.fork().send('two');
      } else process.once('message', (text) => { console.log(text); setImmediate(function leave() { cluster.worker.disconnect(); }); });`,
  });
  assert.deepEqual(links('one'), ['message main.js:3']);
  assert.deepEqual(links('two'), ['message main.js:4']);
  const { status, stderr } = why('leave');
  assert.equal(status, 2);
  assert.match(stderr, /--only p2 .*\n +--only p3 /);
  assert.equal(json('--only', 'p3', 'leave').process, 'p3');
  assert.equal(json('p2:leave', 'p3:leave').verdict, 'timing');
  assert.match(why('nowhere').stderr, /Every process was searched/);
});

test('numbers stay right where an end is traced late', { skip }, () => {
  const { links } = record({
    'main.js': `const child = require('node:child_process').fork('node_modules/tool/index.js');
      child.send('skip');
      child.send('load');
      child.send('run');`,
    'node_modules/tool/index.js': `process.on('message', (word) => {
        if (word === 'load') require('../../job.js');
        if (word === 'run') require('../../job.js')();
      });`,
    'job.js': `module.exports = () => { console.log('ran'); process.disconnect(); };`,
  });
  assert.deepEqual(links('ran'), ['message main.js:4']);
});

test('ports that are handed to a worker', { skip }, () => {
  const { links, json } = record({
    'main.js': `const { Worker } = require('node:worker_threads');
      const [given, posted, used] = [new MessageChannel(), new MessageChannel(), new MessageChannel()];
      given.port1.postMessage('polled');
      given.port1.postMessage('given');
      const worker = new Worker('./worker.js', { workerData: given.port2, transferList: [given.port2] });
      used.port2.postMessage('early');
      worker.postMessage([used.port2, posted.port2], [new ArrayBuffer(1), used.port2, posted.port2]);
      posted.port1.postMessage('posted');
      used.port1.postMessage('used');
      console.log(MessageChannel === require('node:worker_threads').MessageChannel, given.constructor === MessageChannel);`,
    'worker.js': `const { parentPort, workerData, receiveMessageOnPort } = require('node:worker_threads');
      receiveMessageOnPort(workerData);
      workerData.once('message', () => setImmediate(function onGiven() {}));
      parentPort.once('message', ([used, posted]) => {
        posted.emit('message', 'fake');
        posted.once('message', () => setImmediate(function onPosted() {}));
        used.once('message', () => setImmediate(function onUsed() {}));
      });`,
  });
  assert.deepEqual(links('onGiven'), ['message main.js:4']);
  assert.deepEqual(links('onPosted'), ['message main.js:8']);
  assert.deepEqual(json('onUsed').links, [{ link: 'message', to: 'p2' }]);
});

test('--only looks for names in one test alone', { skip }, () => {
  const { why, json } = record(
    {
      'main.js': `const { test } = require('node:test');
      const save = () => new Promise((done) => setImmediate(function book() { done(); }));
      test('alice', save);
      test('bob', () => { setImmediate(function extra() {}); return save(); });`,
    },
    true,
  );
  assert.equal(why('book').status, 2);
  const bob = json('--only', 'bob', 'book');
  assert.deepEqual([bob.task, bob.process, bob.part], [json('book#2').task, 'p1', 'p1.t2']);
  assert.match(why('--only', 'bob', 'book').stdout, /^In the test p1.t2 `bob` of p1 /);
  const { status, stderr } = why('--only', 'alice', 'extra');
  assert.equal(status, 2);
  assert.match(stderr, /nothing in this test printed 'extra'[^]*book/);
});
