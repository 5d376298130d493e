// Compares the built-in loop with the Node that runs this file, on generated programs.
//
//   node tests/conformance/compare.js [COUNT [FIRST_SEED]]
//
// `node tests/conformance/generate.js SEED` prints a program that differed.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { loopscope, outputOf, scratch, traceEvents } = require('../support/loopscope');
const { generate } = require('./generate');
const { assertLaws } = require('./laws');

const DEFAULT_COUNT = 10_000;
const PROGRESS_EVERY = 500;
/** Node itself can loop for ever: see the known differences in docs/builtin-loop.md. */
const NODE_TIMEOUT_MS = 60_000;

const file = path.join(scratch(), 'generated.js');

/** Throws unless `run` and a trace both give Node's output and exit code, and the laws hold. */
function compare(seed) {
  fs.writeFileSync(file, generate(seed));
  const node = spawnSync(process.execPath, [file], { encoding: 'utf8', timeout: NODE_TIMEOUT_MS });
  assert.ok(!node.error, `Node did not finish this program (${node.error?.code})`);
  const expected = { stdout: node.stdout, status: node.status };
  assert.match(node.stdout, /^main$/m, node.stderr);

  const { stdout, status } = loopscope(['run', file]);
  assert.deepEqual({ stdout, status }, expected);
  const events = traceEvents(['--detail', seed % 2 ? 'full' : 'tasks', file]);
  assert.deepEqual({ stdout: outputOf(events), status: events.at(-1).code ?? 0 }, expected);
  assertLaws(events);
}

function main(count = DEFAULT_COUNT, first = 1) {
  if (!Number.isInteger(count + first) || count < 1) {
    console.error('usage: compare.js [COUNT [FIRST_SEED]]');
    return 2;
  }
  let failed = 0;
  for (let done = 0; done < count; done++) {
    if (done > 0 && done % PROGRESS_EVERY === 0) console.error(`${done} of ${count}`);
    try {
      compare(first + done);
    } catch (error) {
      failed++;
      console.log(`seed ${first + done}: ${error.message}`);
    }
  }
  console.log(`${count - failed} passed, ${failed} failed`);
  return failed > 0 ? 1 : 0;
}

module.exports = { compare };

if (require.main === module) process.exitCode = main(...process.argv.slice(2).map(Number));
