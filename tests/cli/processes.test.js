'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const {
  isAlive,
  loopscope,
  outputOf,
  parseLines,
  scratch,
  start,
  stateOf,
  waitFor,
} = require('../support/loopscope');

const noProbe = parseInt(process.versions.node) < 20 && '--node needs Node 20';
const spinning = 'console.log(`pid ${process.pid};`); for (;;) {}';

async function startWithPid(args, options) {
  const running = start(args, options);
  const [, pid] = await waitFor('the pid', () => /pid (\d+);/.exec(running.stdout));
  return { running, pid: Number(pid) };
}

test('when the traced process is killed, the trace so far is kept and says so', async () => {
  const { running, pid } = await startWithPid(['trace', '--json', '-e', spinning]);
  process.kill(pid, 'SIGKILL');
  assert.equal((await running.ended).status, 0);
  const events = parseLines(running.stdout);
  assert.equal(outputOf(events), `pid ${pid};\n`);
  assert.equal(events.at(-1).signal, 9);
  assert.match(running.stderr, /killed by SIGKILL/);
});

test('when loopscope is killed, neither its child nor a temporary file is left', async () => {
  const TMPDIR = scratch();
  const code = `for (let i = 0; i < 5000; i++) console.log("x".repeat(999)); ${spinning}`;
  const env = { ...process.env, TMPDIR };
  const { running, pid } = await startWithPid(['trace', '-e', code], { env });
  const fds = `/proc/${running.child.pid}/fd`;
  assert.ok(fs.readdirSync(fds).some((fd) => fs.readlinkSync(`${fds}/${fd}`).startsWith(TMPDIR)));
  running.child.kill('SIGKILL');
  await waitFor('the child to die', () => !isAlive(pid));
  assert.deepEqual(fs.readdirSync(TMPDIR), []);
});

test('nor is a grandchild', { skip: noProbe }, async () => {
  const cwd = scratch({ 'spin.js': spinning });
  const args = ['run', '--node', '--', 'sh', '-c', 'node spin.js; true'];
  const { running, pid } = await startWithPid(args, { cwd });
  running.child.kill('SIGKILL');
  await waitFor('the grandchild to die', () => !isAlive(pid));
});

test('run passes Ctrl-Z and Ctrl-C on, and dies as its script did', async () => {
  const { running, pid } = await startWithPid(['run', '-e', spinning]);
  running.child.kill('SIGTSTP');
  await waitFor('both to stop', () => stateOf(pid) === 'T' && stateOf(running.child.pid) === 'T');
  running.child.kill('SIGCONT');
  await waitFor('the script to go on', () => stateOf(pid) !== 'T');
  running.child.kill('SIGINT');
  assert.equal((await running.ended).signal, 'SIGINT');
  assert.equal(isAlive(pid), false);
});

test('an endless script waits for a reader that is not reading', async () => {
  const code = 'console.log(`pid ${process.pid};`); setInterval(() => {}, 1)';
  const { running, pid } = await startWithPid(['trace', '--max-events', '0', '-e', code]);
  running.child.stdout.pause();
  let asleep = 0;
  await waitFor('it to stay asleep', () => (asleep = stateOf(pid) === 'S' ? asleep + 1 : 0) > 30);
  running.child.stdout.destroy();
  running.child.kill('SIGKILL');
  await running.ended;
});

for (const signal of ['SIGUSR2', 'SIGQUIT', 'SIGWINCH']) {
  test(`${signal} reaches the program`, { skip: noProbe }, async () => {
    const code = `process.on('${signal}', () => process.exit(7));
      console.log('pid ' + process.pid + ';'); setInterval(() => {}, 1000);`;
    const { running } = await startWithPid(['run', '--node', '-e', code]);
    running.child.kill(signal);
    assert.equal((await running.ended).status, 7);
  });
}

test('the program inherits descriptors past the standard three', () => {
  const code = 'require("fs").writeSync(3, "third")';
  const { output } = loopscope(['run', '-e', code], { stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
  assert.equal(output[3], 'third');
});
