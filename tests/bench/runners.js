// What --node costs on a test suite, under each runner: wall time and processor time, beside plain.
// Arguments choose runners by name. ROUNDS sets how often each command runs. With `-- COMMAND`, it
// times that in the current folder instead: the tests of a real package.
'use strict';

const { spawnSync } = require('node:child_process');
const { project, RUNNERS } = require('../probe/runners.js');
const { binary, scratch } = require('../support/loopscope.js');

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const AT_MOST = { tasks: 1.5, full: 4 };
const [FILES, GROUPS] = [10, 10];

/** Three tests: one computes, one awaits, and one waits for a file. */
const group = (n) => `
describe('store ${n}', () => {
  let store;
  beforeEach(() => { store = new Map(Array.from({ length: 100 }, (_, i) => [i, { id: i }])); });
  it('copies', () => {
    assert.deepEqual(new Map(JSON.parse(JSON.stringify([...store]))).get(${n}), { id: ${n} });
  });
  it('loads', async () => {
    const load = async (id) => store.get(id);
    const rows = await Promise.all([1, 2, 3, 4, 5].map(load));
    for (const row of rows) assert.equal(await load(row.id), row);
  });
  it('reads', async () => {
    assert.equal(await fs.promises.readFile('package.json', 'utf8'), '{}');
  });
});`;
const source = `
const [assert, fs] = ['assert', 'fs'].map((name) => process.getBuiltinModule(name));
${Array.from({ length: GROUPS }, (_, n) => group(n)).join('')}`;

/** { wall, cpu } in ms. The shell's `times` counts all of the processes that were waited for. */
function timeOnce(command, cwd) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(
    'sh',
    ['-c', '"$@" >&2 && times', 'sh', ...command],
    {
      cwd,
      encoding: 'utf8',
    },
  );
  const wall = performance.now() - started;
  if (status !== 0) throw new Error(`${command.join(' ')} failed: ${stderr}`);
  const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)];
  return { wall, cpu: times.reduce((sum, [, m, s]) => sum + (m * 60 + Number(s)) * 1000, 0) };
}

function measure(name, plain, cwd) {
  const record = [binary, 'record', '--node', '--max-time', '0', '-o', `${scratch()}/a.loop`];
  const traced = Object.keys(AT_MOST).map((detail) => [
    ...record,
    '--detail',
    detail,
    '--',
    ...plain,
  ]);
  // The first run fills the runner's cache. The others take turns, so a busy spell hits them alike.
  timeOnce(plain, cwd);
  const rounds = Array.from({ length: ROUNDS }, () =>
    [plain, ...traced].map((command) => timeOnce(command, cwd)),
  );
  const median = (index, clock) =>
    rounds.map((times) => times[index][clock]).sort((a, b) => a - b)[ROUNDS >> 1];
  const ms = (time) => `${time.toFixed(0).padStart(6)} ms`;
  Object.entries(AT_MOST).forEach(([detail, atMost], index) => {
    const figures = ['wall', 'cpu'].map((clock) => {
      const [base, ours] = [median(0, clock), median(index + 1, clock)];
      return `${clock}${ms(base)}${ms(ours)}${(ours / base).toFixed(2).padStart(6)}x`;
    });
    const isMet = median(index + 1, 'wall') <= atMost * median(0, 'wall');
    const verdict = `at most ${atMost}x: ${isMet ? 'met' : 'MISSED'}`;
    console.log(`  ${name.padEnd(11)}${detail.padEnd(7)}${figures.join('   ')}  ${verdict}`);
  });
}

const chosen = process.argv.slice(2);
if (chosen[0] === '--') {
  measure('', chosen.slice(1), process.cwd());
} else {
  console.log(`${FILES * GROUPS * 3} tests in ${FILES} files, plain and at each --detail`);
  for (const name of chosen.length ? chosen : Object.keys(RUNNERS)) {
    const sources = Array.from({ length: FILES }, (_, n) => [`f${n}`, source]);
    const { cwd, files } = project(RUNNERS[name], Object.fromEntries(sources));
    measure(name, [...RUNNERS[name].command(), ...files], cwd);
  }
}
