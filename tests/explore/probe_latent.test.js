// Each latent race is made to fail, and no correct program is. `./dev bench latent` searches each
// of them to the end.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { describe, it } = require('node:test');
const { explore, finish, healthy, needsHolds, patiently, races } = require('./support.js');

describe('a latent race', { ...needsHolds, concurrency: 3 }, () => {
  for (const script of races) {
    it(`is provoked and replayed: ${path.basename(script)}`, () =>
      patiently(async () => {
        const { status, by } = await explore(['--node', '--detail=tasks', script], {
          until: 'race',
        });
        assert.equal(status, 1);
        assert.equal(by('baseline').code, 0);
        assert.match(by('race').output, /^FAIL/);
        const replay = await finish(['run', '--schedule', by('race').schedule, script]);
        assert.deepEqual([replay.status, replay.stderr], [1, '']);
      }));
  }
});

describe('a correct program', { ...needsHolds, concurrency: 3 }, () => {
  for (const script of healthy) {
    it(`passes under its likeliest holds: ${path.basename(script)}`, async () => {
      const runs = script.includes('sound') ? '6' : '3';
      const { found, stderr } = await explore(['--node', '--max-runs', runs, script]);
      assert.deepEqual(
        found.map(({ code }) => code),
        [0],
        JSON.stringify(found),
      );
      assert.match(stderr, /Tried: [1-9]/);
    });
  }
});
