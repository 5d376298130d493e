// The probe changes no order, and the queues that it shows are the real ones.
// PROGRAMS=N runs that many generated programs.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { describe, it } = require('node:test');
const { assertOutcome, listCases } = require('../conformance/cases.js');
const { generate } = require('../conformance/generate.js');
const { assertLaws } = require('../conformance/laws.js');
const { outputOf, scratch, traceEvents } = require('../support/loopscope.js');
const { assertSameSteps } = require('./steps.js');
const { cleanEnv, major, needsProbe, runsOf, tasksOf } = require('./support.js');

const PROGRAMS = Number(process.env.PROGRAMS ?? 12);
const MAX_TRIES = 3;
const JOB_GROUPS = ['microtasks', 'async'];

/**
 * The laws allow a queue to be mended just before a job starts. This does not: each job is queued
 * once, by the callback that caused it, and its start is seen.
 */
function assertQueuesWereRight(events) {
  let depth = 0;
  for (const event of events) {
    depth += { start: 1, end: -1 }[event.event] ?? 0;
    if (event.queue === 'tick' || event.queue === 'microtask') {
      assert.ok(event.kind, `queued twice: ${JSON.stringify(event)}`);
      assert.ok(depth > 0, `queued between callbacks: ${JSON.stringify(event)}`);
    }
  }
  for (const { events: history, queue, internal } of tasksOf(events)) {
    const end = history.find(({ event }) => event === 'end');
    if (queue === 'microtask' && !internal && !events.some(({ event }) => event === 'error')) {
      assert.ok(end && !end.inferred, `ran unseen: ${JSON.stringify(history[0])}`);
    }
  }
}

/**
 * A loop ends only when nothing holds it, so nothing may then be shown as if it did. What an exit
 * listener schedules comes after that.
 */
function assertNothingHeldTheLoop(events) {
  const loopEnd = events.findLastIndex(({ phase }) => phase === 'exit');
  assert.ok(loopEnd > 0, 'the loop never ended');
  for (const { events: history } of tasksOf(events.slice(0, loopEnd))) {
    const last = history.findLast(({ event }) => /wait|enqueue|cancel/.test(event));
    assert.ok(!last?.ref, `still waiting: ${JSON.stringify(history[0])}`);
  }
}

/** The queue and the output of each of the user's callbacks, the engine's hidden jobs included. */
function callbacksOf(events) {
  const queueOf = ({ events: history }) => history.find(({ queue }) => queue)?.queue;
  return runsOf(events)
    .filter(({ internal, printed }) => printed || !internal)
    .map((run) => [queueOf(run), run.printed]);
}

function assertAsBuiltIn(events, builtIn) {
  assertQueuesWereRight(events);
  assert.deepEqual(callbacksOf(events), callbacksOf(builtIn));
}

function trace(file, cwd, options = [], env = {}) {
  const events = traceEvents(['--node', ...options, file], { cwd, env: cleanEnv(env) });
  assertLaws(events);
  return events;
}

/**
 * On a real clock, a process that stalls for long enough swaps two timers, probe or no probe. So a
 * case gets a few tries at its recorded output. The laws must hold on every one.
 */
function traceCase(item) {
  for (let tries = 1; ; tries++) {
    const events = trace(item.file, item.folder);
    if (tries === MAX_TRIES || item.outputs.includes(outputOf(events))) return events;
    if (!events.some(({ due }) => due !== undefined)) return events;
  }
}

describe('cases', needsProbe, () => {
  // What Node prints for `timing` depends on how long it takes.
  for (const item of listCases({ except: ['browser', 'timing'] })) {
    const skip =
      item.file === 'four-trips.js' && major >= 26 && 'this Node reads a file in one trip';
    it(item.name, { skip }, () => {
      const events = traceCase(item);
      // Releases of Node 20 word a few things otherwise.
      if (!item.outputs.includes(outputOf(events)) && major === 20) {
        item.outputs = [spawnSync('node', [item.file], { cwd: item.folder }).stdout.toString()];
      }
      assertOutcome(item, outputOf(events), events.at(-1).code);
      if (item.group !== 'errors' && item.code === 0) assertNothingHeldTheLoop(events);
      if (item.group === 'node-only') return;
      const builtIn = traceEvents([item.file], { cwd: item.folder });
      if (JOB_GROUPS.includes(item.group)) assertAsBuiltIn(events, builtIn);
      assertSameSteps(events, builtIn, item);
    });
  }
});

describe('generated programs', needsProbe, () => {
  for (let seed = 1; seed <= PROGRAMS; seed++) {
    it(`seed ${seed}`, () => {
      const cwd = scratch({ 'program.js': generate(seed, { subclasses: seed % 4 === 0 }) });
      const plain = spawnSync('node', ['program.js'], { cwd, encoding: 'utf8' });
      const events = trace('program.js', cwd, ['--detail', seed % 2 ? 'full' : 'tasks']);
      assert.equal(outputOf(events), plain.stdout);
      assert.equal(events.at(-1).code, plain.status);
      const builtIn = traceEvents(['program.js'], { cwd });
      assertAsBuiltIn(events, builtIn);
      if (seed % 2) assertSameSteps(events, builtIn, { folder: cwd, file: 'program.js' });
    });
  }
});

describe('without the length of the real queue', needsProbe, () => {
  const env = { LOOPSCOPE_NODE_QUEUE: 'model' };
  const wanted = /thenable|for-await-array|interleaved/;
  for (const item of listCases({ only: JOB_GROUPS }).filter(({ name }) => wanted.test(name))) {
    it(`${item.name} stays lawful, and says that it is deduced`, () => {
      const events = trace(item.file, item.folder, [], env);
      assertOutcome(item, outputOf(events), events.at(-1).code);
      const queued = events.filter(({ queue }) => queue === 'microtask');
      assert.ok(queued.length > 0 && queued.every(({ inferred }) => inferred));
    });
  }
});
