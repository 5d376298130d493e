// Each way that the runners have of spreading test files over processes and threads.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { loopscope, parseLines } = require('../support/loopscope.js');
const { project, RUNNERS } = require('./runners.js');
const { cleanEnv, major } = require('./support.js');

/** Only `./dev test-nodes` takes the time for more than the first of each. */
const isThorough = Boolean(process.env.ALL_POOLS);

const vitestPool = (pool, ...more) => ({ args: [`--pool=${pool}`, '--maxWorkers=2', ...more] });
const ISOLATION = major === 22 ? '--experimental-test-isolation' : '--test-isolation';

/** `isMain`: the process that was started runs the tests itself. */
const POOLS = {
  'node:test': [
    { args: [] },
    { args: [`${ISOLATION}=none`], isMain: true, skip: major < 22 && 'this needs Node 22' },
  ],
  mocha: [{ args: ['--parallel', '--jobs=2'] }, { args: [], isMain: true }],
  jest: [
    { args: ['--maxWorkers=2'] },
    { args: ['--maxWorkers=2', '--workerThreads'] },
    { args: ['--runInBand'], isMain: true },
  ],
  vitest: [
    vitestPool('vmThreads'),
    vitestPool('vmForks'),
    ...['forks', 'threads'].flatMap((pool) => [vitestPool(pool), vitestPool(pool, '--no-isolate')]),
  ],
};

const STEMS = ['a', 'b', 'c'];
const source = (stem) => `
describe('${stem}', () => {
  let started, fired;
  it('leaks', () => {
    const interval = setInterval(function leak() { if (started) clearInterval(interval), fired(); }, 5);
  });
  it('waits', () => new Promise((done) => ([started, fired] = [true, done])));
  it('fails', () => { throw new Error('in ${stem}'); });
  it.skip('rests', () => {});
});
`;
const LEAK_LINE = 5;

/** The main process reads these, and must stay untraced. */
const SETTINGS = {
  'vitest.config.mjs': 'export default {};',
  'jest.config.js': 'module.exports = {};',
  '.mocharc.js': 'module.exports = {};',
};

for (const [name, runner] of Object.entries(RUNNERS)) {
  describe(name, { skip: runner.skip }, () => {
    for (const { args, isMain = false, skip } of POOLS[name].slice(0, isThorough ? undefined : 1)) {
      it(`has every test with ${args.join(' ') || 'no option'}`, { skip }, () => {
        const sources = Object.fromEntries(STEMS.map((stem) => [stem, source(stem)]));
        const { cwd, files } = project(runner, sources, SETTINGS);
        const ask = (...words) => loopscope(words, { cwd, env: cleanEnv() });
        const command = [...runner.command(), ...args, ...files];
        const run = ask('record', '--node', '--detail', 'tasks', '-o', 'a.loop', '--', ...command);
        const rows = parseLines(ask('outline', '--json', 'a.loop').stdout);
        assert.deepEqual(runner.count(cwd), { passed: 6, failed: 3, skipped: 3 }, run.stderr);

        const tests = rows.filter(({ part }) => part === 'test');
        assert.deepEqual(
          tests.map((test) => `${test.name}: ${test.status}`).sort(),
          STEMS.flatMap((stem) =>
            ['fails: failed', 'leaks: passed', 'rests: skipped', 'waits: passed'].map(
              (line) => `${stem} > ${line}`,
            ),
          ),
        );
        assert.deepEqual([rows[0].traced, rows[0].status > 0], [isMain, true]);

        assert.doesNotMatch(
          ask('findings', 'a.loop').stdout,
          /killed|terminated|alive|never returned/,
        );
        const found = parseLines(ask('findings', '--json', 'a.loop').stdout);
        assert.deepEqual(
          found
            .filter(({ finding }) => finding === 'outlived')
            .map(({ file, line, title }) => `${file}:${line} ${title}`)
            .sort(),
          files.map(
            (file, i) => `${file}:${LEAK_LINE} leak outlived the test "${STEMS[i]} > leaks"`,
          ),
        );
      });
    }
  });
}
