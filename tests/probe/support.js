// What the probe's tests share. They trace the node on PATH, so another release is tested by
// putting it first there.
'use strict';

const { assertLaws } = require('../conformance/laws.js');
const { scratch, traceEvents } = require('../support/loopscope.js');

const major = parseInt(process.versions.node, 10);
/** Options for a test or a suite. */
const needsProbe = { skip: major < 20 && '--node needs Node 20 or later' };

/** The environment, less what would make a traced `node --test` take itself for a child. */
function cleanEnv(extra = {}) {
  const env = { ...process.env, ...extra };
  delete env.NODE_TEST_CONTEXT;
  return env;
}

/** Each task's first event, with its first name of the user's and every event about it. */
function tasksOf(events) {
  const tasks = [];
  for (const event of events) {
    if (event.kind) tasks[event.task] = { ...event, events: [] };
    const task = tasks[event.task];
    task?.events.push(event);
    if (event.event === 'name' && !event.internal && (task.internal || !task.name)) {
      Object.assign(task, { name: event.name, internal: false });
    }
  }
  return tasks;
}

/** The runs in order: each is its task, with the `phase` it ran in and what it `printed`. */
function runsOf(events) {
  const tasks = tasksOf(events);
  const runs = [];
  const open = [];
  let phase;
  for (const event of events) {
    if (event.event === 'phase') phase = event.phase;
    if (event.event === 'end') open.pop();
    if (event.event === 'output' && event.stream === 'stdout') open.at(-1).printed += event.text;
    if (event.event === 'start') {
      open.push({ ...tasks[event.task], phase, printed: '' });
      runs.push(open.at(-1));
    }
  }
  return runs;
}

/** The parts, each with its result, the lines printed in it, and the runs that began in it. */
function partsOf(events) {
  const parts = [{ name: '', said: [], runs: [] }];
  const open = [];
  for (const event of events) {
    if (event.event === 'start') {
      open.push(event.part ?? 0);
      parts[open.at(-1)].runs.push(event);
    }
    if (event.event === 'end') open.pop();
    if (event.event === 'output') parts[open.at(-1)].said.push(event.text.trim());
    if (event.event !== 'part') continue;
    if (event.stage === 'begin') parts.push({ name: event.text, said: [], runs: [] });
    if (event.stage === 'enter') open[open.length - 1] = event.part ?? 0;
    if (event.stage === 'end') parts[event.part].end = event;
  }
  return parts;
}

/** Traces `args` under --node in a folder of `files`, and checks the laws of a trace. */
function traceNode(files, args = [Object.keys(files)[0]], env = {}) {
  const events = traceEvents(['--node', ...args], { cwd: scratch(files), env: cleanEnv(env) });
  assertLaws(events);
  const tasks = tasksOf(events);
  const named = (name) => tasks.find((task) => task.name === name);
  return { events, tasks, named, runs: runsOf(events) };
}

/** One line of source that holds its thread asleep. */
const wait = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`;
/** In slices, since a wait's time runs out while the machine is taken away too. */
const nap = (ms) => `for (let left = ${ms}; left > 0; left -= 10) ${wait('Math.min(left, 10)')}`;

module.exports = { cleanEnv, major, nap, needsProbe, partsOf, runsOf, tasksOf, traceNode, wait };
