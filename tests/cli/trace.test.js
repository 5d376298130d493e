'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const {
  cases,
  loopscope,
  outputOf,
  scratch,
  start,
  traceEvents,
  waitFor,
} = require('../support/loopscope');

const example = path.join(cases, 'basics', '5-promise-before-timer.js');

test('the listing has each callback, in order, above what it printed', () => {
  const { status, stdout } = loopscope(['trace', example]);
  assert.equal(status, 0);
  assert.match(
    stdout,
    /main script\n.*\| 1\n.*\| 2\n.* main +\+ boo .*:6\n.*\| boo\n.* timers +foo +@1 setTimeout at .*:3\n.*\| foo\n/,
  );
  assert.match(stdout, /2 callbacks in .* exited with code 0/);
});

test('the JSON follows one timer from start to end', () => {
  const events = traceEvents([example]);
  assert.equal(outputOf(events), fs.readFileSync(example.replace(/js$/, 'out'), 'utf8'));
  assert.deepEqual([events[0].event, events[0].version, events[0].clock], ['begin', 1, 'virtual']);
  assert.deepEqual([events.at(-1).event, events.at(-1).code], ['finish', 0]);
  const [wait, ...rest] = events.filter((event) => event.task === 1 && event.event !== 'name');
  const { kind, parent, name, line, ref, delay } = wait;
  assert.deepEqual(
    { kind, parent, name, line, ref, delay },
    { kind: 'timeout', parent: 0, name: 'foo', line: 3, ref: true, delay: 1 },
  );
  assert.deepEqual(
    rest.map((event) => [event.event, event.queue ?? event.run]),
    [
      ['enqueue', 'timers'],
      ['start', 1],
      ['end', 1],
    ],
  );
  assert.ok(rest[1].time >= wait.due);
  assert.deepEqual(traceEvents([example]), events);
});

test('a script that fails is reported, but one that does not parse is unusable', () => {
  const thrown = loopscope(['trace', '-e', 'throw new Error("oops")']);
  assert.equal(thrown.status, 0);
  assert.match(thrown.stdout, /! .*Error: oops[^]*exited with code 1/);

  const cwd = scratch({ 'bad.js': 'let a;\nlet b = ;\n' });
  for (const args of [['trace'], ['trace', '--json'], ['record', '-o', 'x.loop']]) {
    const { status, stdout, stderr } = loopscope([...args, 'bad.js'], { cwd });
    assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
    assert.match(stderr, /bad\.js:2:9[^]*let b = ;/);
  }
});

test('escape sequences reach the terminal only through run', () => {
  const text = '\x1b]0;owned\x07\x9b2J\r';
  const code = `const o = { ${JSON.stringify(text)}() { console.log(${JSON.stringify(text)}) } };
    setTimeout(Object.values(o)[0])`;
  const cwd = scratch({ '\x1b[31m.js': code });
  for (const args of [['trace'], ['trace', '--json']]) {
    const { stdout, stderr } = loopscope([...args, '\x1b[31m.js'], { cwd });
    assert.match(stdout, /owned/);
    assert.doesNotMatch((stdout + stderr).replaceAll('\n', ''), /\p{Cc}/u);
  }
  assert.equal(outputOf(traceEvents(['-e', code])), `${text}\n`);
  assert.equal(loopscope(['run', '-e', code]).stdout, `${text}\n`);
});

test('it prints while the program runs, and Ctrl-C keeps the trace so far', async () => {
  const code = 'console.log("ready"); setTimeout(function late() {}, 1e8)';
  const tracing = start(['trace', '--json', '--clock', 'real', '-e', code]);
  await waitFor('output', () => tracing.stdout.includes('"wait"'));
  tracing.child.kill('SIGINT');
  assert.equal((await tracing.ended).status, 0);
  assert.match(tracing.stdout, /"event":"finish".*"reason":"stopped".*\n$/);
});

test('a reader that leaves ends it quietly', async () => {
  const tracing = start(['trace', '-e', 'setInterval(() => console.log("again"), 1)']);
  await waitFor('output', () => tracing.stdout.includes('again'));
  tracing.child.stdout.destroy();
  assert.equal((await tracing.ended).signal, 'SIGPIPE');
  assert.equal(tracing.stderr, '');
});

test('a full disk behind standard output is an error', () => {
  const full = fs.openSync('/dev/full', 'w');
  const { status, stderr } = loopscope(['trace', example], { stdio: ['pipe', full, 'pipe'] });
  assert.equal(status, 2);
  assert.match(stderr, /cannot write to standard output: No space left/);
});
