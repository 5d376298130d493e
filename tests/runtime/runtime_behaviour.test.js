// Each program in cases/ prints and exits as it did under Node 24, whether it is traced or not.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { assertLaws } = require('../conformance/laws');
const { loopscope, outputOf, traceEvents } = require('../support/loopscope');

const cwd = path.join(__dirname, 'cases');

for (const file of fs.readdirSync(cwd).filter((name) => /\.m?js$/.test(name))) {
  test(file, () => {
    const stem = path.join(cwd, path.parse(file).name);
    const output = fs.readFileSync(`${stem}.out`, 'utf8');
    const code = fs.existsSync(`${stem}.exit`) ? Number(fs.readFileSync(`${stem}.exit`)) : 0;
    const { stdout, status } = loopscope(['run', file], { cwd });
    assert.deepEqual([stdout, status], [output, code]);
    for (const detail of ['full', 'tasks']) {
      const events = traceEvents([file, '--detail', detail], { cwd });
      assert.deepEqual([outputOf(events), events.at(-1).code], [output, code]);
      assertLaws(events);
    }
  });
}
