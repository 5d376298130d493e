// A quick batch of generated programs. compare.js runs a large one.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { traceEvents } = require('../support/loopscope');
const { compare } = require('./compare');
const { generate } = require('./generate');
const { assertLaws } = require('./laws');

const seeds = (count) => Array.from({ length: count }, (_, index) => index + 1);
const BATCH = seeds(50);

for (const seed of BATCH) test(`program ${seed} runs as in Node`, () => compare(seed));

test('the laws hold for programs with races too', () => {
  for (const seed of seeds(20)) {
    const input = generate(seed, { races: true });
    assertLaws(traceEvents(['-'], { input }));
  }
});

test('the batch uses every construct', () => {
  const source = BATCH.map((seed) => generate(seed)).join('');
  const constructs = [
    ...['setTimeout(', 'setInterval(', 'setImmediate(', 'clearTimeout(', 'clearImmediate('],
    ...['nextTick(', 'queueMicrotask(', '.finally(', '.all(', '.allSettled(', '.race(', '.any('],
    ...[
      '{ then:',
      'for await',
      'yield ',
      'yield* ',
      'Later.',
      'throw ',
      'beforeExit',
      'fs.stat(',
      'block(',
    ],
  ];
  assert.deepEqual(
    constructs.filter((construct) => !source.includes(construct)),
    [],
  );
});

test('an option keeps its construct out', () => {
  const options = { subclasses: false, errors: false, blocking: false, io: false };
  for (const seed of BATCH) {
    assert.doesNotMatch(generate(seed, options), /Later|throw|reject\(|block\(|fs\./);
  }
});
