// Compares the user's calls and statements under --node with those on the built-in loop.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');

/** Runaway recursion is let go at a depth that depends on the engine. */
const MAX_STEPS = 1000;
/** In these, the kernel or the clock decides the order of some callbacks, or how many there are. */
const UNORDERED_GROUPS = ['basics', 'files', 'phases', 'races', 'sockets', 'timers'];
const SPIN = /while \(.*now\(\)/;

/** Where the two differ, as docs/lines.md says: what in the source, and which steps that affects. */
const KNOWN = [
  // V8 and SpiderMonkey close the iterator of a `for await` in different ways.
  [/for await[^]*\bbreak\b/, /^resume /],
  // This call fails as its parameter is destructured, before any code of its own can say so.
  [/function needs\(\{/, /^call needs /],
];

/** The steps of each run, up to a loop that spins until a time. */
function stepsOf(events, { folder, file }) {
  const source = fs.readFileSync(path.join(folder, file), 'utf8');
  const lines = source.split('\n');
  const known = KNOWN.filter(([cause]) => cause.test(source));
  const runs = [];
  let isOver = false;
  for (const event of events) {
    if (event.event === 'start') {
      runs.push([]);
      isOver = false;
    }
    if (!/^(call|line)$/.test(event.event) || !event.file || event.internal || isOver) continue;
    const what =
      event.event === 'line' ? 'line' : `${event.resumed ? 'resume' : 'call'} ${event.name}`;
    const step = `${what} ${event.file}:${event.line}`;
    if (!known.some(([, effect]) => effect.test(step))) runs.at(-1).push(step);
    isOver =
      runs.at(-1).length === MAX_STEPS || (what === 'line' && SPIN.test(lines[event.line - 1]));
  }
  return runs.filter((steps) => steps.length).map((steps) => steps.join(', '));
}

function assertSameSteps(underNode, builtIn, item) {
  const [actual, expected] = [underNode, builtIn].map((events) => {
    const runs = stepsOf(events, item);
    return UNORDERED_GROUPS.includes(item.group) ? [...new Set(runs)].sort() : runs;
  });
  assert.ok(expected.length > 0);
  assert.deepEqual(actual, expected);
}

module.exports = { assertSameSteps };
