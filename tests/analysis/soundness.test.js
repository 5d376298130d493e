// A quick batch; soundness.js runs a large one.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { checkBatch } = require('./soundness');

const builtin = ['builtin:full', 'builtin:tasks'];
const traces = parseInt(process.versions.node) < 20 ? builtin : [...builtin, 'node:full'];

test('no plain guarantee is swapped, though the code branches on races', () => {
  const tally = checkBatch('forks', 3, 12, { exploreRuns: 4, nodeRuns: 8, traces });
  assert.ok(tally.unless.swapped > 0, 'some conditions do matter');
  assert.ok(tally.guaranteed.held > 50, 'and calling everything conditional would not pass');
});

for (const family of ['tangle', 'generate']) {
  test(`where no code branches, no proof is swapped: ${family}`, () => {
    const effort = { exploreRuns: 12, nodeRuns: 4, traces: ['builtin:full'] };
    const { guaranteed, unless, timing } = checkBatch(family, 1, 4, effort);
    assert.ok(timing.swapped > 0, 'the programs do race');
    assert.ok(guaranteed.held + unless.held > timing.swapped, 'and not everything is timing');
  });
}
