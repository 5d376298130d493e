// Helpers for tests that drive the built program.
'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const root = path.join(__dirname, '..', '..');
const binary = process.env.LOOPSCOPE ?? path.join(root, 'build', 'loopscope');
const cases = path.join(root, 'tests', 'cases');

/** Options for a test of something that docs/platforms.md lists as lacking with POSIX alone. */
const needsLinux = { skip: process.env.LOOPSCOPE_POSIX === '1' && 'not with POSIX alone' };

// Generous, since it only has to tell a hang from a busy machine.
const DEADLINE_MS = 120_000;

/** Runs loopscope to its end: { status, signal, stdout, stderr }. */
function loopscope(args, options = {}) {
  const result = spawnSync(binary, args, {
    encoding: 'utf8',
    input: '',
    timeout: DEADLINE_MS,
    maxBuffer: 1 << 30,
    ...options,
  });
  assert.ifError(result.error);
  return result;
}

/** Starts loopscope. `stdout` and `stderr` grow as it prints; `ended` gives { status, signal }. */
function start(args, options = {}) {
  const child = spawn(binary, args, { timeout: DEADLINE_MS, killSignal: 'SIGKILL', ...options });
  const started = { child, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream]?.setEncoding('utf8').on('data', (text) => (started[stream] += text));
  }
  started.ended = new Promise((resolve) =>
    child.on('close', (status, signal) => resolve({ status, signal })),
  );
  return started;
}

function parseLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The events of `trace --json ARGS`, which must exit with 0. */
function traceEvents(args, options) {
  const { status, stdout, stderr } = loopscope(['trace', '--json', ...args], options);
  assert.equal(status, 0, stderr);
  return parseLines(stdout);
}

/** What a trace says was written to one stream. */
function outputOf(events, stream = 'stdout') {
  return events
    .filter((event) => event.event === 'output' && event.stream === stream)
    .map((event) => event.text)
    .join('');
}

const scratchFolders = [];
process.on('exit', () => {
  for (const folder of scratchFolders) fs.rmSync(folder, { recursive: true, force: true });
});

/** A new folder holding `files` ({ name: contents }), removed when the tests end. */
function scratch(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'loopscope-test-')));
  scratchFolders.push(folder);
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

/** Waits until `probe` gives something true, and returns it. */
async function waitFor(what, probe) {
  for (const until = Date.now() + DEADLINE_MS / 2; Date.now() < until; await sleep(15)) {
    const found = probe();
    if (found) return found;
  }
  assert.fail(`timed out waiting for ${what}`);
}

/** The kernel's letter for what a process is doing: R, S, T for stopped, Z for a zombie. */
const stateOf = (pid) => /\) (\w)/.exec(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))[1];

/** Whether a process exists and is no zombie. */
function isAlive(pid) {
  try {
    return stateOf(pid) !== 'Z';
  } catch {
    return false;
  }
}

module.exports = {
  binary,
  cases,
  isAlive,
  loopscope,
  needsLinux,
  outputOf,
  parseLines,
  root,
  scratch,
  start,
  stateOf,
  traceEvents,
  waitFor,
};
