// The end of a trace that is cut off is no fact about the program, and no all-clear either.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, parseLines, scratch } = require('../support/loopscope');

const SOUND = `setTimeout(function first() { process.stdout.write('a'); console.log('b'); }, 5);
setTimeout(function second() {}, 9);
Promise.resolve().then(function job() { console.log('job'); });
(async () => { await new Promise((resolve) => setTimeout(resolve, 20)); })();`;

/** A folder with whole.loop, and a function that makes cut.loop of its first bytes. */
function recorded(code, ...options) {
  const cwd = scratch({ 'a.js': code });
  assert.equal(loopscope(['record', ...options, 'a.js', '-o', 'whole.loop'], { cwd }).status, 0);
  const bytes = fs.readFileSync(path.join(cwd, 'whole.loop'));
  const ask = (...args) => {
    const result = loopscope(args, { cwd });
    return { ...result, prose: result.stdout.replace(/\s+/g, ' ') };
  };
  const cut = (len) => fs.writeFileSync(path.join(cwd, 'cut.loop'), bytes.subarray(0, len));
  return { ask, bytes, cut, cwd };
}

for (const host of [[], ['--node']]) {
  const skip = host[0] && parseInt(process.versions.node) < 20;
  test(
    `wherever a recording is cut, it has no new finding and no difference ${host}`,
    { skip },
    () => {
      const { ask, bytes, cut } = recorded(SOUND, ...host);
      const kinds = (name) =>
        parseLines(ask('findings', '--json', name).stdout).map((each) => each.finding);
      const real = kinds('whole.loop');
      const step = Number(process.env.CUT_STEP ?? 17);
      for (
        let len = bytes.indexOf(SOUND) + SOUND.length + 60;
        len < bytes.length - 30;
        len += step
      ) {
        cut(len);
        assert.deepEqual(
          kinds('cut.loop').filter((kind) => !real.includes(kind)),
          [],
          `at ${len}`,
        );
        const { status, prose, stderr } = ask('diff', 'whole.loop', 'cut.loop');
        assert.match(prose + stderr, /^No difference.*cut off/s, `at ${len}`);
        assert.equal(status, 3);
      }
    },
  );
}

test('each answer says that the recording was cut off', () => {
  const { ask, bytes, cut, cwd } = recorded(SOUND);
  cut(bytes.indexOf('job\n', bytes.indexOf(SOUND) + SOUND.length) + 4);
  const findings = ask('findings', 'cut.loop');
  assert.match(findings.prose, /^No findings as far as the trace goes.*Not covered.*cut off/);
  assert.equal(findings.status, 3);
  assert.match(
    ask('why', 'cut.loop', 'second').prose,
    /^second had not run when the trace was cut off/,
  );
  assert.equal(ask('why', '--require-guaranteed', 'whole.loop', 'first', 'second').status, 0);
  assert.equal(ask('why', '--require-guaranteed', 'cut.loop', 'first', 'second').status, 3);
  assert.match(ask('trace', 'cut.loop').prose, /the recording was cut off\. $/);
  for (const out of ['cut.json', 'cut.svg']) {
    assert.equal(ask('export', 'cut.loop', '-o', out).status, 0);
    assert.match(fs.readFileSync(path.join(cwd, out), 'utf8'), /cut off/);
  }
});

test('what the part before the cut does show is still found', () => {
  const { ask, bytes, cut } = recorded(`setTimeout(function hog() {
    for (const end = Date.now() + 200; Date.now() < end; );
    console.log('on' + 'ward');
  });`);
  cut(bytes.indexOf('onward'));
  const { status, prose } = ask('findings', 'cut.loop');
  assert.match(prose, /hog blocked the loop for at least .*cut off/);
  assert.equal(status, 1);
});

test('a full disk is no finding', () => {
  const env = { ...process.env, TMPDIR: path.join(scratch(), 'missing') };
  for (const code of [
    'for (let i = 0; i < 900; i++) console.log("x".repeat(9999))',
    // So many callbacks that the answer needs more room than a spool has in memory.
    'let left = 1e5; (function next() { setImmediate(() => left-- && next()); })()',
    'for (let i = 0; i < 1e5; i++) setTimeout(() => {}, 9).refresh().refresh().refresh()',
  ]) {
    const { status, stdout } = loopscope(['findings', '--detail', 'tasks', '-e', code], { env });
    assert.match(stdout, /cut off/);
    assert.doesNotMatch(stdout, /: alive:|never returned|never ran/);
    assert.equal(status, /^No findings/.test(stdout) ? 3 : 1);
  }
});

test('a limit that falls early in the script is no finding', () => {
  const { status, stdout } = loopscope(['findings', '--max-events', '10', '-e', SOUND]);
  assert.match(stdout, /^No findings as far as the trace goes.*after the run was stopped/s);
  assert.equal(status, 3);
});
