// `node stalling.js RUNS FILE…` runs each script RUNS times in this one process, as a loaded machine
// would: with pauses at random, and with file results that are sometimes late. It prints a line for
// each script: its distinct outputs, as JSON.
'use strict';

const fs = require('node:fs');

const [runs, ...files] = process.argv.slice(2);
/** Each run has its own, so that some have no pause at all. */
let pauseChance = 0;

function pause(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

const stalling =
  (original) =>
  (...args) => {
    if (Math.random() < pauseChance) pause(Math.random() * 4);
    const result = original(...args);
    if (Math.random() < pauseChance) pause(Math.random() * 4);
    return result;
  };

/** A slow result comes in the poll phase, as any does. */
function stat(file, callback) {
  const ms = Math.random() < pauseChance ? Math.random() * 6 : 0;
  const until = performance.now() + ms;
  const again = (...result) =>
    performance.now() < until ? fs.stat(file, again) : callback(...result);
  fs.stat(file, again);
}

function runOnce(program, file) {
  let output = '';
  const scope = {
    console: { log: stalling((...words) => void (output += `${words.join(' ')}\n`)) },
    setTimeout: stalling(setTimeout),
    setImmediate: stalling(setImmediate),
    require: (name) => (/^(node:)?fs$/.test(name) ? { ...fs, stat } : require(name)),
    __filename: file,
  };
  pauseChance = [0, 0.1, 0.3][Math.floor(Math.random() * 3)];
  return new Promise((resolve) => {
    // As after a main script, the next phase that has anything to do is the timers'.
    setImmediate(program, scope);
    process.once('beforeExit', () => resolve(output));
  });
}

async function main() {
  for (const file of files) {
    const names = '{ console, setTimeout, setImmediate, require, __filename }';
    const program = new Function(names, fs.readFileSync(file, 'utf8'));
    const outputs = new Set();
    for (let run = 0; run < Number(runs); run++) outputs.add(await runOnce(program, file));
    fs.writeSync(1, `${JSON.stringify([...outputs])}\n`);
  }
}

main();
