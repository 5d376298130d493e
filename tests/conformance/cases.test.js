// The built-in loop prints what Node and Chromium did, however closely it is watched.
'use strict';

const { test } = require('node:test');
const { loopscope, outputOf, traceEvents } = require('../support/loopscope');
const { assertOutcome, listCases } = require('./cases');
const { assertLaws } = require('./laws');

for (const each of listCases({ except: ['node-only'] })) {
  test(each.name, () => {
    const args = [...(each.group === 'browser' ? ['--browser'] : []), each.file];
    const { stdout, status } = loopscope(['run', ...args], { cwd: each.folder });
    assertOutcome(each, stdout, status);
    for (const detail of ['full', 'tasks']) {
      const events = traceEvents(['--detail', detail, ...args], { cwd: each.folder });
      // Of a race's outputs, each level of detail has to give the same one.
      assertOutcome({ ...each, outputs: [stdout] }, outputOf(events), events.at(-1).code ?? 0);
      assertLaws(events);
    }
  });
}
