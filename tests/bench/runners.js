// What --node costs on a test suite, under each runner: wall time and processor time, beside plain.
// Arguments choose runners by name. ROUNDS sets how often each command runs.
'use strict';

const { spawnSync } = require('node:child_process');
const { project, RUNNERS } = require('../probe/runners.js');
const { binary } = require('../support/loopscope.js');

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const AT_MOST = 1.5;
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

const chosen = process.argv.slice(2);
console.log(`${FILES * GROUPS * 3} tests in ${FILES} files, plain and at --detail tasks`);
for (const name of chosen.length ? chosen : Object.keys(RUNNERS)) {
  const sources = Array.from({ length: FILES }, (_, n) => [`f${n}`, source]);
  const { cwd, files } = project(RUNNERS[name], Object.fromEntries(sources));
  const plain = [...RUNNERS[name].command(), ...files];
  const traced = [
    binary,
    'record',
    '--node',
    '--detail',
    'tasks',
    '--max-time',
    '0',
    '-o',
    'a.loop',
    '--',
    ...plain,
  ];
  // The first run fills the runner's cache. The others take turns, so a busy spell hits them alike.
  timeOnce(plain, cwd);
  const rounds = Array.from({ length: ROUNDS }, () => [
    timeOnce(plain, cwd),
    timeOnce(traced, cwd),
  ]);
  const figures = ['wall', 'cpu'].map((clock) => {
    const [base, ours] = [0, 1].map(
      (index) => rounds.map((pair) => pair[index][clock]).sort((a, b) => a - b)[ROUNDS >> 1],
    );
    const ms = (time) => `${time.toFixed(0).padStart(6)} ms`;
    return {
      ratio: ours / base,
      text: `${clock}${ms(base)}${ms(ours)}${(ours / base).toFixed(2).padStart(6)}x`,
    };
  });
  const verdict = `at most ${AT_MOST}x: ${figures[0].ratio <= AT_MOST ? 'met' : 'MISSED'}`;
  console.log(`  ${name.padEnd(11)}${figures.map(({ text }) => text).join('   ')}  ${verdict}`);
}
