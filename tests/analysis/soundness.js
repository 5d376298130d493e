// Holds why's guarantees against every other order that can be found: those of `explore`, and those
// of the real Node when it is made to stall at random.
// `node soundness.js FIRST_SEED COUNT [EXPLORE_RUNS] [NODE_RUNS]` runs a batch of any size.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const path = require('node:path');
const { generate } = require('../conformance/generate');
const { binary, loopscope, parseLines, scratch } = require('../support/loopscope');
const { tangle } = require('./tangle');

const verdictsProgram = path.join(path.dirname(binary), 'tests', 'analysis', 'verdicts');
const stall = path.join(__dirname, 'fixtures', 'stall.js');

/** Where each line that is printed exactly once stands. */
function positions(output) {
  const lines = output.split('\n');
  const once = lines.filter((line) => lines.indexOf(line) === lines.lastIndexOf(line));
  return new Map(once.map((line) => [line, lines.indexOf(line)]));
}

/** Every pair of lines of one run, with the verdict on it. */
function verdicts(file, options) {
  const recording = `${file}.loop`;
  loopscope(['record', file, '-o', recording, ...options]);
  const writes = parseLines(loopscope(['trace', '--json', recording]).stdout)
    .filter(({ event, caught }) => event === 'output' || (event === 'error' && !caught))
    .map(({ text }) => text.trimEnd());
  const unique = positions(writes.join('\n'));
  return execFileSync(verdictsProgram, [recording], { encoding: 'utf8', maxBuffer: 1 << 28 })
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [first, second, verdict, rule, ...reason] = line.split(' ');
      return { first: writes[first], second: writes[second], verdict, rule, reason };
    })
    .filter(({ first, second }) => unique.has(first) && unique.has(second));
}

/** Throws if a guaranteed pair is ever swapped. Adds what it saw to `tally`. */
function checkProgram(name, source, { exploreRuns, nodeRuns }, tally) {
  const file = path.join(scratch({ 'program.js': source }), 'program.js');
  const explored = parseLines(
    loopscope(['explore', '--json', '--max-runs', String(exploreRuns), file]).stdout,
  );
  const stalled = Array.from({ length: nodeRuns }, () => ({
    output: spawnSync(process.execPath, ['-r', stall, file], { encoding: 'utf8' }).stdout,
    schedule: 'a stalling Node',
  }));
  const orders = [...explored, ...stalled].map((run) => ({ ...run, at: positions(run.output) }));
  const traces = [[], ['--schedule', explored.at(-1).schedule], ['--detail', 'tasks']];
  if (nodeRuns > 0) traces.push(['--node']);

  for (const options of traces) {
    for (const { first, second, verdict, rule, reason } of verdicts(file, options)) {
      const swap = orders.find(({ at }) => at.get(second) < at.get(first));
      assert.ok(
        verdict === 'timing' || !swap,
        `${name} ${options.join(' ')}: ${first} before ${second} is called guaranteed ` +
          `(${rule}: ${reason.join(' ')}), but ${swap?.schedule} swaps them`,
      );
      tally[swap ? 'swapped' : verdict]++;
    }
  }
}

/** Checks two programs for each seed. Returns how many pairs were of each sort. */
function checkBatch(firstSeed, count, effort) {
  const tally = { guaranteed: 0, swapped: 0, timing: 0 };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    checkProgram(`generate ${seed}`, generate(seed, { races: true, size: 16 }), effort, tally);
    checkProgram(`tangle ${seed}`, tangle(seed), effort, tally);
  }
  return tally;
}

module.exports = { checkBatch, verdicts };

if (require.main === module) {
  const [firstSeed = 1, count = 100, exploreRuns = 60, nodeRuns = 8] = process.argv
    .slice(2)
    .map(Number);
  console.log(checkBatch(firstSeed, count, { exploreRuns, nodeRuns }));
}
