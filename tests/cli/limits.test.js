'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { loopscope, outputOf, parseLines, scratch } = require('../support/loopscope');

const endless = 'setInterval(() => console.log("x".repeat(999)), 1)';

function stopAt(limit, value, code) {
  const flag = `--max-${limit}`;
  const { status, stdout, stderr } = loopscope(['trace', '--json', flag, value, '-e', code]);
  const events = parseLines(stdout);
  assert.equal(status, 3, stderr);
  assert.match(stderr, new RegExp(`stopped at the \\w+ limit.*raise it with ${flag}`));
  assert.deepEqual([events.at(-1).event, events.at(-1).limit], ['finish', limit]);
  return events;
}

test('events', () => {
  assert.equal(stopAt('events', '500', endless).length, 501);
});

test('output', () => {
  assert.equal(outputOf(stopAt('output', '1', endless)).length, 1_048_000);
});

test('time, though the script emits nothing', () => {
  stopAt('time', '1', 'for (;;) {}');
});

for (const [what, statement] of Object.entries({
  objects: 'all.push({})',
  'the contents of arrays': 'all.push(new Array(1e4).fill(0.5))',
  bytes: 'all.push(new Uint8Array(1e5).fill(1))',
  'tasks that wait in the loop': 'queueMicrotask(Object)',
})) {
  test(`memory, taken by ${what}`, () => {
    const script = `const all = []; for (;;) ${statement};`;
    const { status, stderr } = loopscope(['run', '--max-memory', '150', '-e', script]);
    assert.equal(status, 3);
    assert.match(stderr, /memory limit.*--max-memory/);
  });
}

test('memory, with the trace so far', () => {
  stopAt('memory', '200', 'const all = []; for (;;) all.push(new Array(1e5).fill(0.5))');
});

test('a run that just fits is not stopped', () => {
  const count = parseLines(loopscope(['trace', '--json', '-e', '1']).stdout).length - 1;
  assert.equal(loopscope(['trace', '--max-events', `${count}`, '-e', '1']).status, 0);
  assert.equal(loopscope(['trace', '--max-events', `${count - 1}`, '-e', '1']).status, 3);
});

test('run heeds a limit that it is given', () => {
  assert.equal(loopscope(['run', '--max-time', '0.3', '-e', 'for (;;) {}']).status, 3);
  assert.equal(loopscope(['run', '--max-events', '100', '-e', endless]).status, 3);
});

test('what record saves at a limit is what trace gives', () => {
  const cwd = scratch();
  const args = ['--max-events', '500', '-e', endless];
  assert.equal(loopscope(['record', '-o', 'x.loop', ...args], { cwd }).status, 3);
  const replayed = loopscope(['trace', '--json', 'x.loop'], { cwd });
  assert.equal(replayed.stdout, loopscope(['trace', '--json', ...args]).stdout);
  assert.equal(parseLines(replayed.stdout).length, 501);
});

test('with no room for a long trace, it stops and keeps what it has', () => {
  const env = { ...process.env, TMPDIR: '/nonexistent' };
  const { status, stdout, stderr } = loopscope(['trace', '-e', endless], { env });
  assert.equal(status, 3);
  assert.match(stderr, /disk limit.*TMPDIR/);
  assert.match(stdout, /\(run 1000\)/);
});
