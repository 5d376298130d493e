// A quick batch; soundness.js runs a large one.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { checkBatch } = require('./soundness');

test('no pair that is called guaranteed is swapped by explore', () => {
  const tally = checkBatch(1, 6, { exploreRuns: 16, nodeRuns: 0 });
  assert.ok(tally.swapped > 50, 'the programs do race');
  assert.ok(tally.guaranteed > tally.swapped, 'and calling everything timing would not pass');
});
