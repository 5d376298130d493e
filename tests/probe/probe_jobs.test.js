// Promise jobs where V8's hooks mislead: odd thenables, queues of vm contexts, and vm timeouts.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { describe, it } = require('node:test');
const { loopscope, outputOf, scratch, traceEvents } = require('../support/loopscope.js');
const { needsProbe, runsOf, traceNode } = require('./support.js');

/** Traces `source`, which must print what it prints without the probe. */
function trace(source, options = [], env = {}) {
  const files = { 'app.js': source };
  const traced = traceNode(files, [...options, 'app.js'], env);
  const plain = spawnSync('node', ['app.js'], { cwd: scratch(files), encoding: 'utf8' });
  assert.equal(outputOf(traced.events), plain.stdout);
  return traced;
}

const jobsOf = (runs) => runs.filter(({ queue }) => queue === 'microtask');

const REJECTING = `Promise.resolve().then(() => ({ get then() { throw new Error('getter'); } })).catch(() => console.log('getter'));
const self = Promise.resolve().then(() => self);
self.catch(() => console.log('itself'));
Promise.resolve().then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3));`;

const BUSY_GETTERS = `Promise.resolve().then(() => ({ get then() { queueMicrotask(() => console.log('a')); } })).then(() => console.log('b'));
new Promise((resolve) => resolve({ get then() { Promise.resolve().then(() => console.log('c')); return (ok) => ok(); } })).then(() => console.log('d'));
(async () => { await new Proxy({}, { get() { console.log('trap'); } }); console.log('e'); })();
(async () => { try { await { get then() { throw 1; } }; } catch { console.log('f'); } })();
(async () => ({ get then() { console.log('get'); throw 1; } }))().catch(() => console.log('g'));`;

describe('odd thenables', needsProbe, () => {
  const outline = (runs) => jobsOf(runs).map(({ kind, line, printed }) => [kind, line, printed]);

  for (const [what, source] of [
    ['that reject the promise', REJECTING],
    ['whose getter does work of its own', BUSY_GETTERS],
  ]) {
    it(`${what} queue the jobs that the built-in loop's engine does`, () => {
      const { events, runs } = trace(source);
      const builtIn = traceEvents(['app.js'], { cwd: scratch({ 'app.js': source }) });
      assert.deepEqual(outline(runs), outline(runsOf(builtIn)));
      for (const event of events.filter(({ queue }) => queue === 'microtask')) {
        assert.ok(event.kind && !event.inferred, JSON.stringify(event));
      }
    });
  }

  it('are not adopted, even without the length of the real queue', () => {
    const { runs } = trace(REJECTING, [], { LOOPSCOPE_NODE_QUEUE: 'model' });
    assert.deepEqual(
      jobsOf(runs).map(({ kind }) => kind),
      Array(7).fill('promise'),
    );
  });
});

describe('a vm context with its own queue', needsProbe, () => {
  const source = `const vm = require('vm');
    const context = vm.createContext({ log: console.log }, { microtaskMode: 'afterEvaluate' });
    const run = (code, timeout) => vm.runInContext(code, context, { filename: 'inner.js', timeout });
    Promise.resolve().then(function first() { log('first'); });
    run(\`Promise.resolve().then(function one() { return Promise.resolve(); }).then(function three() {});
      (async function two() { await 0; log('two'); })();\`);
    Promise.resolve().then(function second() {
      run('Promise.resolve().then(function four() {})').then(function third() {});
    });
    function log(text) { console.log(text); }`;

  /** Each job's name, after that of the run that it is nested in. */
  function nesting({ events, tasks }) {
    const open = [];
    const found = [];
    for (const { event, task } of events) {
      if (event === 'end') open.pop();
      if (event !== 'start') continue;
      open.push(tasks[task].name ?? tasks[task].kind);
      if (tasks[task].queue === 'microtask') found.push(open.join(' > '));
    }
    return found;
  }

  for (const detail of ['full', 'tasks']) {
    it(`runs its jobs inside the call at --detail ${detail}`, () => {
      assert.deepEqual(nesting(trace(source, ['--detail', detail])), [
        ...['one', 'two', 'thenable', 'promise', 'three'].map((name) => `script > ${name}`),
        'first',
        'second',
        'second > four',
        'third',
      ]);
    });
  }

  it('ends a job that timed out with the call', () => {
    const { runs } = trace(`const code = 'Promise.resolve().then(function spin() { for (;;); })';
      try { require('vm').runInNewContext(code, {}, { microtaskMode: 'afterEvaluate', timeout: 200 }); }
      catch (error) { console.log(error.code); }`);
    assert.equal(runs[0].printed, 'ERR_SCRIPT_EXECUTION_TIMEOUT\n');
  });
});

describe('a vm timeout', needsProbe, () => {
  const ROUNDS = 12;
  const timeOut = (body) => `globalThis.fs = require('fs');
    for (let round = 0; round < ${ROUNDS}; round++) {
      try { require('vm').runInThisContext('for (;;) ${body}', { timeout: 2 }); }
      catch (error) { console.log(error.code); }
    }`;

  // A lost one spins until --max-time.
  for (const body of ['Promise.resolve(1)', '(async () => await 0)()', 'process.nextTick(Date)']) {
    it(`is thrown every time from ${body}`, () => {
      const cwd = scratch({ 'app.js': `${timeOut(body)}\nprocess.exit();` });
      const { stdout } = loopscope(['run', '--node', '--max-time', '30', 'app.js'], { cwd });
      assert.equal(stdout, 'ERR_SCRIPT_EXECUTION_TIMEOUT\n'.repeat(ROUNDS));
    });
  }

  it('leaves no mark on what follows', () => {
    const { named } = trace(`globalThis.spin = { then() { for (;;); } };
      globalThis.fs = require('fs');
      for (const code of ['Promise.prototype.catch.call(spin)', 'fs.stat(".", { get bigint() { for (;;); } }, Date)']) {
        try { require('vm').runInThisContext(code, { timeout: 50 }); } catch {}
      }
      Promise.resolve().then(function reaction() {});
      fs.stat('.', function answer() {});`);
    assert.equal(named('reaction').api, 'then');
    assert.equal(named('answer').api, 'fs.stat');
  });
});
