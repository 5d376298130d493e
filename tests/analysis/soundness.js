// Holds why's guarantees against every other order that can be found: those of `explore`, and those
// of the real Node when it is made to stall at random.
// `node soundness.js FAMILY FIRST_SEED COUNT [EXPLORE_RUNS] [NODE_RUNS] [TRACES] [EXPLORE_EVERY]`
// runs a batch of any
// size. TRACES is a list such as builtin:full,node:tasks, which the programs take in turn.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { generate } = require('../conformance/generate');
const { binary, loopscope, parseLines, scratch } = require('../support/loopscope');
const { forks } = require('./forks');
const { tangle } = require('./tangle');

/**
 * Only in `forks` does a race change what the code does. In the others no condition matters, given
 * full detail, which tells who had settled a promise.
 */
const FAMILIES = {
  forks: { make: forks, trusted: ['guaranteed'] },
  tangle: { make: tangle, trusted: ['guaranteed', 'unless'] },
  // These listen to the process, so they cannot share one.
  generate: {
    make: (seed) => generate(seed, { races: true, size: 16 }),
    trusted: ['guaranteed', 'unless'],
    alone: true,
  },
};
const PROGRAMS_PER_PROCESS = 50;

function jsonLinesOf(program, args) {
  const env = { ...process.env, LOOPSCOPE: binary };
  return parseLines(execFileSync(program, args, { encoding: 'utf8', env, maxBuffer: 1 << 28 }));
}

/** Where each line that is printed exactly once stands. */
function positions(output) {
  const lines = output.split('\n');
  const once = lines.filter((line) => lines.indexOf(line) === lines.lastIndexOf(line));
  return new Map(once.map((line) => [line, lines.indexOf(line)]));
}

function explored(file, runs) {
  const { stdout } = loopscope(['explore', '--json', '--max-runs', String(runs), file]);
  return parseLines(stdout).map(({ output, schedule }) => ({
    at: positions(output),
    by: schedule,
  }));
}

/** Throws if a trusted pair is ever swapped. Adds what it saw to `tally`. */
function checkProgram(name, { writes, pairs }, orders, trusted, tally) {
  const lines = writes.map((text) => text.trimEnd());
  const unique = positions(lines.join('\n'));
  for (const [from, to, verdict, rule] of pairs) {
    const [first, second] = [lines[from], lines[to]];
    if (!unique.has(first) || !unique.has(second)) continue;
    const swap = orders.find(({ at }) => at.get(second) < at.get(first));
    assert.ok(
      !swap || !trusted.includes(verdict),
      `${name}: ${first} before ${second} is ${verdict} (${rule}), but ${swap?.by} swaps them`,
    );
    tally[verdict][swap ? 'swapped' : 'held']++;
  }
  tally.programs++;
}

/** Returns how many pairs had each verdict, and how many of those were swapped. */
function checkBatch(family, firstSeed, count, { exploreRuns, exploreEvery = 1, nodeRuns, traces }) {
  const { make, trusted, alone } = FAMILIES[family];
  const none = () => ({ held: 0, swapped: 0 });
  const tally = { programs: 0, guaranteed: none(), unless: none(), timing: none() };
  const verdicts = path.join(path.dirname(binary), 'tests', 'analysis', 'verdicts');
  const step = Math.min(PROGRAMS_PER_PROCESS, Math.ceil(count / traces.length));
  const folder = scratch();
  for (let done = 0; done < count; done += step) {
    const seeds = Array.from(
      { length: Math.min(step, count - done) },
      (_, i) => firstSeed + done + i,
    );
    const files = seeds.map((_, i) => path.join(folder, `${i}.js`));
    files.forEach((file, i) => fs.writeFileSync(file, make(seeds[i])));
    const trace = traces[(done / step) % traces.length];
    const answers = jsonLinesOf(verdicts, [...trace.split(':'), ...files]);
    const stalling = [path.join(__dirname, 'stalling.js'), String(nodeRuns), ...files];
    const real = alone ? files.map(() => []) : jsonLinesOf(process.execPath, stalling);
    seeds.forEach((seed, i) => {
      const stalled = real[i].map((output) => ({ at: positions(output), by: 'a stalling Node' }));
      const orders = [...(seed % exploreEvery ? [] : explored(files[i], exploreRuns)), ...stalled];
      checkProgram(
        `${family} ${seed}, ${trace}`,
        answers[i],
        orders,
        trace.endsWith('full') ? trusted : ['guaranteed'],
        tally,
      );
    });
  }
  return tally;
}

module.exports = { checkBatch };

if (require.main === module) {
  const [family, firstSeed, count, exploreRuns = 60, nodeRuns = 8, traces, exploreEvery] =
    process.argv.slice(2);
  const effort = {
    exploreRuns,
    exploreEvery,
    nodeRuns,
    traces: (traces ?? 'builtin:full,builtin:tasks,node:full,node:tasks').split(','),
  };
  console.log(JSON.stringify(checkBatch(family, Number(firstSeed), Number(count), effort)));
}
