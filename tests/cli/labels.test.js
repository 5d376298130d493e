'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { loopscope, parseLines, scratch } = require('../support/loopscope');

const WAIT = 'const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));\n';
const TWO_CALLERS = `${WAIT}async function a() { await wait(9); } async function b() { await wait(9); }
a(); b();`;
const noNode = parseInt(process.versions.node) < 20;

/** The callbacks of `trace`, in the order that they ran. */
function labels(code, ...flags) {
  const { stdout } = loopscope(['trace', ...flags, '-e', code]);
  return [...stdout.matchAll(/^ *[\d.]+ +\d+ +\w+ +(?:\+ )?(.*?) +@\d+ /gm)].map((row) => row[1]);
}

for (const [title, code, expected, onBothHosts] of [
  [
    'a name comes first',
    'function f(n) { setTimeout(function beat() {}, n); } f(1)',
    ['beat'],
    true,
  ],
  ['then the call', `${WAIT}wait(30); wait(20);`, ['wait(20)', 'wait(30)']],
  ['with its caller where that differs', TWO_CALLERS, ['wait(9) in a', 'a', 'wait(9) in b', 'b']],
  [
    'arguments are as they were passed',
    "function f(s, n, o) { n = 0; setTimeout(() => {}); } f('a\\nb', 2, { toString: process.exit })",
    ["f('a\\nb', 2, …)"],
  ],
  [
    'what the host passed is no call of the user’s',
    'setTimeout(function f(n) { setTimeout(() => 1); }, 1, 5)',
    ['f', '() => 1'],
  ],
  [
    'then an excerpt',
    `Promise.resolve().then(() => console.log('é'));
     setImmediate(function () {\r\n\tconsole.log(1);\r\n});`,
    ["() => log('é')", 'function () { log(1) }'],
    true,
  ],
  [
    'a long one is cut between statements, or else between characters',
    `setImmediate(() => { console.log('first'); console.log('and then a second'); });
     setImmediate(() => '${'é'.repeat(60)}');`,
    ["() => { log('first'); … }", `() => '${'é'.repeat(35)}…`],
    true,
  ],
  [
    'then the function that asked, or the line',
    `function f() { new Promise((go) => setImmediate(go)); } f();\nnew Promise((go) => setImmediate(go));`,
    ['immediate in f', 'immediate on line 2'],
    true,
  ],
  [
    'namesakes differ by delay, line or number',
    `function f() {} setTimeout(f, 20); setTimeout(f, 40);
     function g() {} queueMicrotask(g);\nqueueMicrotask(g);
     for (let i = 0; i < 2; i++) process.nextTick(() => i);`,
    ['() => i (1st)', '() => i (2nd)', 'g (line 2)', 'g (line 3)', 'f (20 ms)', 'f (40 ms)'],
    true,
  ],
  [
    'those that never wait together need nothing',
    'let n = 0; setImmediate(function f() { if (n++ < 2) setImmediate(f); })',
    ['f', 'f', 'f'],
    true,
  ],
  [
    'a call keeps its arguments, or its number, from await to await',
    `async function f(n) { await 0; await 0; } f(1); f(2);
     async function g() { await 0; await 0; } g(); g();`,
    ['f(1)', 'f(2)', 'g (1st)', 'g (2nd)', 'f(1)', 'f(2)', 'g (1st)', 'g (2nd)'],
  ],
]) {
  test(title, () => assert.deepEqual(labels(code), expected));
  if (onBothHosts) {
    test(`${title}, under Node`, { skip: noNode }, () =>
      assert.deepEqual(labels(code, '--node'), expected),
    );
  }
}

test('a line outside the main script comes with its file', () => {
  const cwd = scratch({
    'a.js': "require('./b');",
    'b.js': '\nnew Promise((go) => setImmediate(go));',
  });
  assert.match(loopscope(['trace', 'a.js'], { cwd }).stdout, / immediate at b\.js:2 +@1 /);
});

test('a crowd of one function has no two alike', () => {
  const all = labels('for (let i = 0; i < 120; i++) setTimeout(() => {}, 1 + (i % 30));');
  assert.equal(new Set(all).size, 120);
});

test('with only tasks traced, the timers of a helper still differ', () => {
  assert.deepEqual(labels(`${WAIT}wait(30); wait(20);`, '--detail', 'tasks'), [
    'timeout on line 1 (20 ms)',
    'timeout on line 1 (30 ms)',
  ]);
});

test('why takes a label or a handle, and its JSON has both', () => {
  for (const name of ['wait(9) in b', 'timeout:1#2']) {
    const { status, stdout } = loopscope(['why', '--json', '-', name], { input: TWO_CALLERS });
    assert.equal(status, 0);
    assert.match(
      JSON.stringify(parseLines(stdout)),
      /"name":"timeout:1"[^}]*"label":"wait\(9\) in b"/,
    );
  }
});
