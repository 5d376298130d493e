// Each of libuv's three calls is intercepted, on a machine of any speed. The other tests of
// `explore --node` count on a file being read in 100 ms, which an emulator does not manage.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { explore } = require('../explore/support');

const DEADLINE_MS = 5000;
const operations = {
  'a job of the thread pool': "require('fs').stat('.', done)",
  'a descriptor': "require('child_process').spawn('echo').stdout.once('data', done)",
  "a child's exit": "require('child_process').spawn('true', { stdio: 'ignore' }).on('exit', done)",
};

for (const [name, operation] of Object.entries(operations)) {
  test(`${name} is held`, async () => {
    const source = `const done = () => clearTimeout(timer);
      ${operation};
      const timer = setTimeout(() => console.log('late'), ${DEADLINE_MS});`;
    const args = ['--node', '--detail=tasks', `--slack=${2 * DEADLINE_MS}`, '-e', source];
    const { by, stderr } = await explore(args, { until: 'timeout', timeout: 0 });
    assert.equal(by('baseline')?.output, '', stderr);
    assert.equal(by('timeout')?.output, 'late\n', stderr);
  });
}
