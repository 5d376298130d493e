// --last: what a recording keeps of a long run, and what the commands then say of it.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { assertLaws } = require('../conformance/laws.js');
const {
  loopscope,
  outputOf,
  parseLines,
  scratch,
  start,
  waitFor,
} = require('../support/loopscope.js');

const hasProbe = Number(process.versions.node.split('.')[0]) >= 20;
const cwd = scratch({
  'beats.js': `const never = new Promise(() => {});
(async function stuck() { await never; })();
setTimeout(function first() { console.log('first'); }, 99_500);
setTimeout(function second() { console.log('second'); }, 99_500);
let n = 0;
setInterval(function beat() {
  console.log('beat', ++n);
  if (n === 100) {
    clearInterval(this);
    setImmediate(() => console.log('now'));
    process.nextTick(() => console.log('tick'));
  }
}, 1000);
`,
  'endless.js': `let n = 0;
setInterval(function beat() {
  if (++n === 5000) require('fs').writeFileSync('far', '');
}, 1000);
`,
  'idle.js': `const http = require('http');
const server = http.createServer((request, response) => {
  request.socket.on('close', () => setTimeout(() => require('fs').writeFileSync('idle', ''), 600));
  response.end();
}).listen(0, '127.0.0.1', () => {
  http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (answer) => answer.resume());
});
`,
  // Each child lives for a moment. The one request is never answered.
  'server.js': `const { fork } = require('child_process');
const http = require('http');
const { Worker, isMainThread } = require('worker_threads');
const { setTimeout: sleep } = require('timers/promises');
async function main() {
  const server = http.createServer(async function hang() { await new Promise(() => {}); });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  http.get({ host: '127.0.0.1', port: server.address().port, path: '/open' }).on('error', () => {});
  await new Promise((online) => new Worker(__filename).on('message', online));
  for (let n = 0; n < 3; n++) {
    console.log('early');
    await new Promise((ended) => fork(__filename, ['brief']).on('exit', ended));
    await sleep(1000);
  }
  fork(__filename, ['lasting']);
}
if (!isMainThread) {
  setInterval(function pulse() {}, 20);
  require('worker_threads').parentPort.postMessage('online');
} else if (process.argv[2] === 'lasting') {
  setInterval(function late() {}, 20);
  require('fs').writeFileSync('ready', '');
} else if (!process.argv[2]) {
  main();
}
`,
});

const run = (...args) => loopscope(args, { cwd });
const eventsOf = (...args) => parseLines(run('trace', '--json', ...args).stdout);

async function recordUntil(file, signal, args) {
  const recorder = start(['record', ...args], { cwd });
  await waitFor(file, () => fs.existsSync(path.join(cwd, file)));
  recorder.child.kill(signal);
  assert.equal((await recorder.ended).status, 0, recorder.stderr);
  return recorder.stderr;
}

run('record', 'beats.js', '-o', 'whole.loop');
const saved = run('record', 'beats.js', '--last', '2.5', '-o', 'end.loop');

test('record keeps the last seconds, after what was waiting', () => {
  assert.equal(saved.status, 0, saved.stderr);
  assert.match(saved.stderr, /not covered: the past before .* dropped/);
  const events = eventsOf('end.loop');
  assertLaws(events);
  assert.equal(outputOf(events), 'beat 98\nbeat 99\nfirst\nsecond\nbeat 100\ntick\nnow\n');
  const prologue = events.slice(
    0,
    events.findIndex(({ event }) => event === 'dropped'),
  );
  const names = (type) => prologue.filter(({ event }) => event === type).map(({ name }) => name);
  assert.deepEqual(names('wait'), ['first', 'second', 'beat', undefined]);
  assert.deepEqual(names('subscribe'), ['stuck']);
});

test('a recording can be cut down to its end', () => {
  run('record', 'whole.loop', '--last', '2.5', '-o', 'cut.loop');
  assert.deepEqual(eventsOf('cut.loop'), eventsOf('end.loop'));
  run('record', 'whole.loop', '--last', '200', '-o', 'all.loop');
  assert.deepEqual(eventsOf('all.loop'), eventsOf('whole.loop'));
});

test('findings reports what outlasts the cut, and gives no all-clear', () => {
  const found = run('findings', 'end.loop');
  assert.match(found.stdout, /^beats.js:2.*stuck never resumed/);
  assert.doesNotMatch(found.stdout, /race|blocking|all of your code/);
  assert.match(found.stdout, /Not covered:\s+- the past before/);
  run('record', '-e', 'setTimeout(() => {}, 9000)', '--last', '1', '-o', 'calm.loop');
  assert.equal(run('findings', 'calm.loop').status, 3);
  assert.match(run('outline', 'calm.loop').stderr, /not covered: the past before/);
});

test('why proves only what the window shows', () => {
  const why = (...args) => run('why', ...args).stdout.replace(/\s+/g, ' ');
  assert.match(why('whole.loop', 'first', 'second'), /Guaranteed/);
  assert.match(why('end.loop', 'first', 'second'), /as far as the trace shows: .* was dropped/);
  assert.match(why('end.loop', 'tick', 'now'), /Guaranteed.*The past before .* was dropped/);
  assert.match(why('end.loop', 'first'), /Chain of causes: the dropped past/);
  assert.doesNotMatch(why('end.loop', 'first'), /main script/);
  assert.match(why('end.loop', 'beat 98'), /setInterval on line 6, at 0 ms/);
  assert.notEqual(run('why', 'end.loop', 'tick', 'now', '--require-guaranteed').status, 0);
});

test('why numbers the runs of an interval as its answers do', () => {
  assert.match(run('why', 'end.loop', 'beat#98').stdout, /^beat#98 ran at/);
  assert.match(run('why', 'end.loop', 'beat#2').stderr, /beat#100/);
});

test('diff does not say where runs part if it lacks their start', () => {
  for (const other of ['end.loop', 'whole.loop']) {
    const { status, stdout } = run('diff', other, 'end.loop');
    assert.equal(status, 3);
    assert.match(stdout, /^Not compared: the start of end.loop .*was dropped/);
  }
});

test('SIGTERM saves the window of a script that never ends', async () => {
  await recordUntil('far', 'SIGTERM', ['endless.js', '--last', '10', '-o', 'endless.loop']);
  const events = eventsOf('endless.loop');
  assertLaws(events);
  const beats = events.filter(({ event, run }) => event === 'start' && run > 1);
  assert.ok(beats.length >= 9 && beats.length <= 12 && beats[0].run > 4900, `${beats.length}`);
});

test('a limit that is asked for still holds', () => {
  const args = ['-e', 'setInterval(() => {}, 1)', '--last', '1', '--max-events', '5000'];
  assert.equal(run('record', ...args, '-o', 'limit.loop').status, 3);
});

test('every process and thread is cut, and the finished go', { skip: !hasProbe }, async () => {
  const options = ['--node', '--last', '0.5', '-o', 'server.loop'];
  await recordUntil('ready', 'SIGINT', [...options, 'server.js']);
  const rows = parseLines(run('outline', '--json', 'server.loop').stdout);
  assert.deepEqual(
    rows.map(({ id }) => id),
    ['p1', 'p1.r1', 'p2', 'p3'],
  );
  assert.deepEqual([rows[1].name, rows[1].status], ['GET /open', 'unfinished']);
  assert.ok(rows[1].duration > 2900);
  assert.ok(rows[2].thread);
  assert.match(rows[3].name, /lasting/);
  for (const id of ['p1', 'p2']) {
    const events = eventsOf('server.loop', '--only', id);
    assertLaws(events, { waive: ['ring'] });
    assert.ok(events.some(({ event }) => event === 'dropped'));
  }
  const main = eventsOf('server.loop', '--only', 'p1');
  assert.ok(main.some(({ api }) => api === 'Server.listen'));
  assert.ok(main.some(({ event, text }) => event === 'outgoing' && /\/open/.test(text)));
  const found = parseLines(run('findings', '--json', 'server.loop', '--only', 'p1').stdout);
  assert.ok(found.some(({ title, line }) => /GET \/open is unanswered/.test(title) && line === 6));
  assert.ok(!found.some(({ title }) => /server or socket/.test(title)));
  assert.doesNotMatch(run('trace', 'server.loop', '--only', 'terminal').stdout, /early/);
});

test('a server that has been idle since the cut is no finding', { skip: !hasProbe }, async () => {
  await recordUntil('idle', 'SIGINT', ['--node', '--last', '0.1', '-o', 'idle.loop', 'idle.js']);
  assert.doesNotMatch(run('outline', 'idle.loop').stdout, /GET/);
  const { stdout } = run('findings', 'idle.loop');
  assert.doesNotMatch(stdout, /alive: Server.listen/);
  assert.match(stdout, /Not covered:.*still listening/s);
});

test('what cannot go with it is refused', () => {
  for (const [args, reason] of [
    [['record', 'beats.js', '-o', 'x.loop', '--last', '0'], /above 0/],
    [['record', 'beats.js', '-o', 'x.loop', '--last', '1', '--notes', 'end.loop'], /--notes/],
    [['beats.js', '--last', '1'], /needs a terminal/],
    [['findings', 'beats.js', '--last', '1'], /--last/],
  ]) {
    const { status, stderr } = run(...args);
    assert.equal(status, 2);
    assert.match(stderr, reason);
  }
});
