// A build that found no SpiderMonkey.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, outputOf, root, scratch, traceEvents } = require('../support/loopscope');
const { needsProbe } = require('../probe/support');

const recordings = path.join(root, 'tests', 'recordings');

test('it opens and exports a recording of the built-in loop', () => {
  const recording = path.join(recordings, 'v1-builtin.loop');
  const expected = fs.readFileSync(path.join(recordings, 'v1-builtin.jsonl'), 'utf8');
  assert.equal(loopscope(['trace', '--json', recording]).stdout, expected);
  const cwd = scratch();
  assert.equal(loopscope(['export', recording, '-o', 'a.svg'], { cwd }).status, 0);
});

test('it traces Node', needsProbe, () => {
  const events = traceEvents(['--node', '-e', 'setTimeout(console.log, 1, "late")']);
  assert.equal(outputOf(events), 'late\n');
});

test('it says in one line what it lacks', () => {
  for (const args of [['run'], ['trace'], ['trace', '--browser'], ['findings'], ['explore']]) {
    const { status, stdout, stderr } = loopscope([...args, '-e', '1']);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /^loopscope: .* no built-in loop, .* without SpiderMonkey .*\n$/);
  }
});
