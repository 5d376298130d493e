// The checker of the laws can fail: each is broken once, in a trace that is otherwise sound.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { assertLaws } = require('./laws');

const phase = (name) => ({ event: 'phase', phase: name });
const enqueue = (task, queue) => ({ event: 'enqueue', task, queue, kind: 'other' });
const run = (task, ...inside) => [
  { event: 'start', task, run: 1 },
  ...inside,
  { event: 'end', task },
];

function trace(...events) {
  const script = [
    { event: 'start', task: 0, run: 1, kind: 'script' },
    { event: 'end', task: 0 },
  ];
  const all = [{ event: 'begin' }, phase('main'), ...script, ...events.flat(), { event: 'finish' }];
  return all.map((event) => ({ time: 0, ...event }));
}

test('a sound trace passes', () => {
  const ticks = [enqueue(1, 'tick'), enqueue(2, 'tick'), run(1), run(2)];
  const turn = ['timers', 'pending', 'idle', 'poll', 'check'].map(phase);
  assertLaws(
    trace(...ticks, enqueue(3, 'check'), turn, run(3, { event: 'call' }, { event: 'return' })),
  );
});

const TO_CLOSE = ['timers', 'pending', 'idle', 'poll', 'check', 'close'].map(phase);
const BROKEN = {
  'without being queued': [{ event: 'wait', task: 1, kind: 'timeout' }, run(1)],
  'was ahead in the microtask queue': [enqueue(1, 'microtask'), enqueue(2, 'microtask'), run(2)],
  'was ahead in the close queue': [enqueue(1, 'close'), enqueue(2, 'close'), TO_CLOSE, run(1)],
  'in this very close phase': [enqueue(1, 'close'), TO_CLOSE, run(1, enqueue(2, 'close')), run(2)],
  'left the check queue in the main phase': [enqueue(1, 'check'), run(1)],
  'did not return': [enqueue(1, 'tick'), run(1, { event: 'call' })],
  'a return with no call': [enqueue(1, 'tick'), run(1, { event: 'return' })],
  'poll followed timers': [phase('timers'), phase('poll')],
  'the next id': [enqueue(2, 'tick')],
  'time went back': [{ event: 'drain', time: 1 }],
};

for (const [complaint, events] of Object.entries(BROKEN)) {
  test(complaint, () => assert.throws(() => assertLaws(trace(...events)), new RegExp(complaint)));
}
