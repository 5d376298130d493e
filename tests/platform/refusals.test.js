// A build for POSIX alone says what it cannot do, and still knows how each child ended.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { loopscope, parseLines } = require('../support/loopscope');

test('holding operations back is refused', () => {
  const { status, stderr } = loopscope(['explore', '--node', '-e', '1']);
  assert.match(stderr, /holding back Node's operations needs Linux/);
  assert.equal(status, 2);
});

test('an answer about a whole command, and no other, says what it may have missed', () => {
  for (const command of ['trace', 'findings', 'outline']) {
    const said = (...args) => loopscope([command, '--node', ...args]).stderr;
    assert.match(said('--', 'node', '-e', '1'), /not covered: any node that was started without/);
    assert.doesNotMatch(said('-e', '1'), /not covered/);
  }
});

test("a child's exit code is known, however it came about", () => {
  const scripts = ['process.exitCode = 3', 'process.exit(4)', 'throw 0'];
  scripts.push('process.on("exit", () => process.exit(5))');
  const line = `${scripts.map((script) => `node -e '${script}'`).join('; ')}; true`;
  const rows = parseLines(
    loopscope(['outline', '--json', '--node', '--', 'sh', '-c', line]).stdout,
  );
  assert.deepEqual(
    rows.map(({ status }) => status),
    [0, 3, 4, 1, 5],
  );
});
