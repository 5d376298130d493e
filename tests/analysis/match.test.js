// Callbacks are told apart by their causal paths, and the pair that swapped is found.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { binary, loopscope, scratch, traceEvents } = require('../support/loopscope');

const tool = path.join(path.dirname(binary), 'tests', 'analysis', 'swaps');
const hasProbe = parseInt(process.versions.node) >= 20;
const WAYS = [['--detail=full'], ['--detail=tasks'], ...(hasProbe ? [['--node']] : [])];

/**
 * Records a script, and again with SLOW set. Returns the late and the early callback, each as what
 * it printed in the two runs. `held` is the line of the operation that was slow.
 */
function swapOf(way, source, held) {
  const cwd = scratch({ 'a.js': `const { SLOW } = process.env; ${source}` });
  const traces = ['', '1'].map((SLOW) => {
    const env = { ...process.env, SLOW };
    loopscope(['record', ...way, 'a.js', '-o', `run${SLOW}.loop`], { cwd, env });
    return traceEvents([`run${SLOW}.loop`], { cwd });
  });
  const focus = held ? [traces[1].find((event) => event.kind && event.line === held).task] : [];
  const found = execFileSync(tool, ['run.loop', 'run1.loop', ...focus], { cwd, encoding: 'utf8' });
  if (found === 'none\n') return 'none';
  const printed = (task, side) => {
    if (task === '-') return 'never';
    const start = traces[side].findIndex((e) => e.event === 'start' && e.task === Number(task));
    const next = traces[side].slice(start).find((e) => e.event === 'output' || e.event === 'end');
    return next.text?.trim() ?? 'silent';
  };
  return found
    .trim()
    .split(' ')
    .map((pair) => pair.split('/').map(printed).join('/'))
    .join(' ');
}

function check(name, source, expected, held) {
  test(name, () => {
    for (const way of WAYS) assert.equal(swapOf(way, source, held), expected, way[0]);
  });
}

check(
  'two calls of one async function, which wait for the same line',
  `const done = {};
  async function work(name) { await new Promise((go) => (done[name] = go)); console.log(name); }
  work('a');
  work('b');
  setTimeout(() => (SLOW ? [done.b, done.a] : [done.a, done.b]).forEach((go) => go()), 1);`,
  'a/a b/b',
);

check(
  'a callback that the failing run died before',
  `setTimeout(() => console.log('ready'), SLOW ? 60000 : 1);
  setTimeout(() => { console.log('use'); process.exit(SLOW ? 1 : 0); }, 2);`,
  'ready/never use/use',
);

check(
  'a timeout that the passing run cleared',
  `setTimeout(() => { console.log('result'); clearTimeout(limit); }, SLOW ? 300 : 1);
  const limit = setTimeout(() => console.log('limit'), 2);`,
  'result/result never/limit',
);

check(
  'another branch is no swap',
  `if (SLOW) setImmediate(() => console.log('extra'));
  else process.nextTick(() => console.log('other'));
  setTimeout(() => console.log('both'), 1);`,
  'none',
);

const twoRaces = `const later = (name) => () => console.log(name);
  const gates = [0, 1, 2, 3].map(() => { let open; return [new Promise((go) => (open = go)), open]; });
  gates[0][0].then(later('a'));
  gates[1][0].then(later('b'));
  gates[2][0].then(later('c'));
  gates[3][0].then(later('d'));
  for (const nth of SLOW ? [1, 0, 3, 2] : [0, 1, 2, 3]) gates[nth][1]();`;
check('the first of two swaps', twoRaces, 'a/a b/b');
check('the swap of the held task, and not the first', twoRaces, 'c/c d/d', 5);

check(
  'what the last of two callbacks starts is the same, whichever that was',
  `let left = 2;
  const join = () => --left || setImmediate(() => {
    setTimeout(() => console.log('a'), SLOW ? 300 : 1);
    setTimeout(() => console.log('b'), 2);
  });
  const joins = [() => Promise.resolve().then(join), () => queueMicrotask(join)];
  for (const start of SLOW ? joins.reverse() : joins) start();`,
  'a/a b/b',
  3,
);
