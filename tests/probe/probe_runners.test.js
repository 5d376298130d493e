// Tests as parts of a trace, under each runner. The counts are checked against the runner's own.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { assertLaws } = require('../conformance/laws.js');
const { loopscope, outputOf, parseLines } = require('../support/loopscope.js');
const { project, RUNNERS } = require('./runners.js');
const { cleanEnv, needsProbe, tasksOf, traceNode } = require('./support.js');

/** Records one test file under a runner, and reads back its tests and findings. */
function record(runner, source, { args = [], others, detail = 'tasks' } = {}) {
  const { cwd, files } = project(runner, { a: source }, others);
  const options = { cwd, env: cleanEnv() };
  const command = [...runner.command(), ...args, ...files];
  const run = loopscope(
    ['record', '--node', '--detail', detail, '-o', 'a.loop', '--', ...command],
    options,
  );
  const trace = loopscope(['trace', '--json', 'a.loop'], options);
  assert.equal(trace.status, 0, run.stderr + trace.stderr);
  const events = parseLines(trace.stdout);
  assertLaws(events);
  const parts = [];
  for (const { event, stage, part, text, ...rest } of events) {
    if (event === 'part' && stage === 'begin') parts[part] = { ...rest, part, name: text };
    if (event === 'part' && stage === 'end') Object.assign(parts[part], rest, { message: text });
  }
  const tests = parts.filter((part) => part.is === 'test');
  const tasks = tasksOf(events);
  return {
    events,
    tests,
    file: files[0],
    test: (name) => tests.find((test) => test.name === name) ?? assert.fail(`no test ${name}`),
    tasksNamed: (name) => tasks.filter((task) => task.name === name),
    /** The names of the tests that each callback of this name was scheduled in. */
    testsOf: (name) =>
      tasks.filter((task) => task.name === name).map((task) => parts[task.part]?.name),
    lineOf: (text) => source.split('\n').findIndex((line) => line.includes(text)) + 1,
    print: (command) => loopscope([command, 'a.loop'], options),
    outlived: () =>
      parseLines(loopscope(['findings', '--json', 'a.loop'], options).stdout).filter(
        ({ finding }) => finding === 'outlived',
      ),
    assertCounts() {
      const counts = { passed: 0, failed: 0, skipped: 0 };
      for (const { verdict } of tests) counts[verdict]++;
      assert.deepEqual(counts, runner.count(cwd));
    },
  };
}

/** `step(callback)` schedules a named callback and waits for it. */
const HELPERS = `
const step = (callback) => new Promise((done) => { setImmediate(callback); setImmediate(done); });
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
const gate = () => { let open; return Object.assign(new Promise((r) => (open = r)), { open }); };
`;

const COMMON = `${HELPERS}
describe('cart', () => {
  beforeAll(() => step(function inBeforeAll() {}));
  afterAll(() => step(function inAfterAll() {}));
  beforeEach(() => step(function inBeforeEach() {}));
  afterEach(() => step(function inAfterEach() {}));
  it('adds', async () => {
    await sleep(1);
    setImmediate(function inBody() {});
    await sleep(5);
  });
  it('breaks', () => { throw new Error('no such item'); });
  it.skip('waits', () => {});
});
describe('till', () => {
  describe('drawer', () => {
    beforeAll(() => step(function inBeforeAll() {}));
    it('opens', () => {});
  });
});
`;

const CONCURRENT = (declare) => `
  const both = gate();
  beforeEach(() => step(function inPairHook() {}));
  ${declare}('left', async () => { await both; await step(function inLeft() {}); });
  ${declare}('right', async () => { both.open(); await step(function inRight() {}); });
`;

const FLAKY = `{ if (!tries++) throw new Error('not yet'); await step(function inRetry() {}); }`;

/** What only one runner has. Each has a test that is retried or cancelled, and one to do. */
const SPECIAL = {
  'node:test': `
    describe('pair', { concurrency: 2 }, () => { ${CONCURRENT('it')} });
    test('later', { todo: true }, () => {});
    test('decides', (t) => t.skip());
    test('outer', async (t) => {
      await t.test('inner', () => step(function inSubtest() {}));
      await t.test('bad', () => { throw new Error('bad'); });
      await step(function afterSubtests() {});
    });
    test('slow', { timeout: 1 }, (t) => new Promise((done) => {
      const timer = setTimeout(done, 1e5);
      t.signal.onabort = () => clearTimeout(timer);
    }));`,
  mocha: `
    let tries = 0;
    it('later');
    describe('more', () => {
      it('decides', function () { this.skip(); });
      it('flaky', async function () ${FLAKY}).retries(1);
      it('calls back', (done) => { setImmediate(() => { done(); setImmediate(function afterDone() {}); }); });
    });
    describe('unready', () => { beforeEach(() => { throw new Error('no till'); }); it('a', () => {}); });
    describe('unbuilt', () => { before(() => { throw new Error('no shop'); }); it('b', () => {}); });`,
  jest: `
    describe('pair', () => { ${CONCURRENT('it.concurrent')} });
    let tries = 0;
    jest.retryTimes(1);
    it.todo('later');
    it('flaky', async () => ${FLAKY});
    it.each([1, 2])('row %i', () => {});
    it('calls back', (done) => { setImmediate(done); });
    describe('unbuilt', () => { beforeAll(() => { throw new Error('no shop'); }); it('b', () => {}); });`,
  vitest: `
    describe('pair', () => { ${CONCURRENT('it.concurrent')} });
    let tries = 0;
    it.todo('later');
    it('decides', ({ skip }) => skip());
    it('flaky', { retry: 1 }, async () => ${FLAKY});
    it.each([1, 2])('row %i', () => {});
    it.fails('is meant to fail', () => { throw new Error('meant'); });
    describe('unbuilt', () => { beforeAll(() => { throw new Error('no shop'); }); it('b', () => {}); });`,
};

/** Each leak goes on until the next test has started, however busy the machine. */
const LEAKS = `${HELPERS}
describe('leaks', () => {
  let started = false, beats = 0, interval;
  const [fired, saved] = [gate(), gate()];
  function arm() {
    setTimeout(function leakedTimer() { started ? fired.open() : arm(); }, 5);
  }
  async function save() {
    while (!started)
      await sleep(5); // in save
    saved.open();
  }
  it('forgets', () => {
    arm();
    interval = setInterval(function leakedInterval() { beats++; }, 5);
    save();
  });
  it('is innocent', async () => {
    started = true;
    await Promise.all([fired, saved]);
    for (const before = beats; beats < before + 2; ) await sleep(5);
    clearInterval(interval);
  });
});
`;

/** The first test starts what the others use, and each leaves something harmless behind. */
const HEALTHY = `
describe('shares', () => {
  let server, socket, replied, wake;
  async function ask() {
    const net = process.getBuiltinModule?.('net') ?? require('net');
    if (!server) {
      server = net.createServer((peer) => peer.on('data', () => setTimeout(() => peer.write('!'), 1)));
      await new Promise((done) => server.listen(0, '127.0.0.1', done));
      socket = net.connect(server.address().port, '127.0.0.1');
      (async () => { for await (const _ of socket) replied.open(); })();
      (async () => { for (;;) { await (wake = gate()); await sleep(1); socket.write('?'); } })();
    }
    replied = gate();
    wake.open();
    await replied;
  }
  afterAll(() => { socket.end(); server.close(); });
  it('starts the server', ask);
  it('uses it', ask);
  it('wins a race', () => Promise.race([sleep(20), null]));
  it('has a tail', () => {
    (async () => { for (let i = 0; i < 500; i++) await i; process.nextTick(() => {}); })();
  });
  it('clears its timer', () => clearTimeout(setTimeout(() => {}, 1)));
  it('waits', async () => { await ask(); await sleep(40); });
});
`;

/** How each runner's users install fake timers, and take them away. */
const FAKES = {
  'node:test': ['mock.timers.enable()', 'mock.timers.tick(1e6)', 'mock.timers.reset()'],
  mocha: [
    "clock = require('@sinonjs/fake-timers').install()",
    'clock.tick(1e6)',
    'clock.uninstall()',
  ],
  jest: ['jest.useFakeTimers()', 'jest.runAllTimers()', 'jest.useRealTimers()'],
  vitest: ['vi.useFakeTimers()', 'vi.runAllTimers()', 'vi.useRealTimers()'],
};

const faking = ([install, advance, restore]) => `${HELPERS}
let clock;
it('is real', () => sleep(1));
it('fakes briefly', () => {
  ${install}; // briefly
  setTimeout(function neverReal() {}, 1e6);
  ${advance};
  ${restore};
});
describe('faked', () => {
  const realTimeout = setTimeout;
  beforeAll(() => void (${install}));
  afterAll(() => void ${restore});
  it('waits', () => new Promise((done) => realTimeout(function underFakes() { done(); }, 1)));
});
describe('then', () => { it('is real again', () => sleep(1)); });
`;

/** Options that make a setup file the first of the user's to run. With node:test it never is. */
const SETUP = {
  'node:test': {},
  mocha: { args: ['--require=./setup.js'] },
  jest: { args: ['--setupFiles=./setup.js', '--'] },
  vitest: {
    others: { 'vitest.config.mjs': `export default { test: { setupFiles: ['./setup.js'] } };` },
  },
};

for (const [name, runner] of Object.entries(RUNNERS)) {
  describe(name, { skip: runner.skip }, () => {
    it('gives each test its name, place, result and callbacks', () => {
      const run = record(runner, COMMON + SPECIAL[name], { detail: 'full' });
      run.assertCounts();
      const { file, line, verdict } = run.test('cart > adds');
      assert.deepEqual([file, line, verdict], [run.file, run.lineOf("'adds'"), 'passed']);
      assert.equal(run.test('cart > breaks').verdict, 'failed');
      assert.equal(run.test('cart > breaks').message, 'no such item');
      assert.equal(run.test('cart > waits').verdict, 'skipped');
      assert.equal(run.test('later').verdict, 'skipped');
      assert.equal(run.test('till > drawer > opens').verdict, 'passed');

      assert.deepEqual(run.testsOf('inBody'), ['cart > adds']);
      assert.equal(run.tasksNamed('inBody')[0].line, run.lineOf('inBody'));
      const call = run.events.find(({ event, name }) => event === 'call' && name === 'inBody');
      assert.deepEqual([call.exact, call.file, call.line], [true, run.file, run.lineOf('inBody')]);
      for (const hook of ['inBeforeEach', 'inAfterEach']) {
        assert.deepEqual(run.testsOf(hook).slice(0, 2), ['cart > adds', 'cart > breaks']);
      }
      assert.deepEqual(run.testsOf('inBeforeAll'), [undefined, undefined]);
      assert.deepEqual(run.testsOf('inAfterAll'), [undefined]);

      if (name !== 'mocha') {
        assert.deepEqual(run.testsOf('inLeft'), ['pair > left']);
        assert.deepEqual(run.testsOf('inRight'), ['pair > right']);
      }
      // jest runs no hooks for concurrent tests.
      if (name === 'node:test' || name === 'vitest') {
        assert.deepEqual(run.testsOf('inPairHook').sort(), ['pair > left', 'pair > right']);
      }
      if (name === 'node:test') {
        assert.equal(run.test('outer > inner').outer, run.test('outer').part);
        assert.deepEqual(run.testsOf('inSubtest'), ['outer > inner']);
        assert.deepEqual(run.testsOf('afterSubtests'), ['outer']);
        assert.equal(outputOf(run.events, 'stderr'), '');
        assert.match(run.test('slow').message, /timed out/);
      } else {
        assert.equal(run.test(run.testsOf('inRetry')[0]).verdict, 'passed');
      }
      if (name === 'mocha') assert.deepEqual(run.testsOf('afterDone'), ['more > calls back']);
      if (name === 'jest' || name === 'vitest') {
        assert.equal(run.test('row 2').line, run.lineOf('row %i'));
      }
      assert.deepEqual(run.outlived(), []);
    });

    it('finds what outlives a test, and nothing that tests share', () => {
      const run = record(runner, LEAKS + HEALTHY);
      run.assertCounts();
      assert.ok(run.tests.every((test) => test.verdict === 'passed'));
      const found = run.outlived().sort((a, b) => a.line - b.line);
      assert.deepEqual(
        found.map(({ title, file, line }) => [title, file, line]),
        [
          ['leakedTimer', 'function leakedTimer'],
          ['save', 'in save'],
          ['leakedInterval', 'function leakedInterval'],
        ].map(([callback, text]) => [
          `${callback} outlived the test "leaks > forgets"`,
          run.file,
          run.lineOf(text),
        ]),
      );
      for (const { explanation } of found) {
        assert.match(explanation, /"leaks > is innocent" (on line|at) \S+ was running/);
      }
    });

    it('says where fake timers hide the real ones, when a setup file runs first', (t) => {
      if (name === 'node:test' && !('timers' in t.mock))
        return t.skip('mock.timers needs Node 20.4');
      const { args, others } = SETUP[name];
      const run = record(runner, faking(FAKES[name]), {
        args,
        others: { ...others, 'setup.js': 'setImmediate(function inSetup() {});' },
      });
      run.assertCounts();
      const fakes = run.events.filter(({ event, part }) => event === 'unseen' && part);
      assert.deepEqual(
        fakes.map(({ reason, part }) => [reason, part]),
        ['fakes briefly', 'faked > waits'].map((test) => ['fake', run.test(test).part]),
      );
      assert.equal(fakes[0].line, run.lineOf('// briefly'));
      assert.deepEqual(run.testsOf('underFakes'), ['faked > waits']);
      assert.deepEqual(run.testsOf('neverReal'), []);
      const line = `~ fake timers hide setTimeout in fakes briefly, from ${run.file}:${fakes[0].line}`;
      assert.ok(run.print('trace').stdout.includes(line));
      assert.match(run.print('findings').stdout, /Not covered:[^]*under fake timers/);
    });
  });
}

it(
  'has a part for each file of a runner that it cannot follow',
  { skip: RUNNERS.vitest.skip },
  () => {
    const others = {
      'vitest.config.mjs': `export default { test: { runner: './runner.mjs' } };`,
      'runner.mjs': `export default class { importFile(file) { return this.moduleRunner.import(file); } }`,
    };
    const source = `${HELPERS}it('one', () => step(function inOne() {})); it('two', () => {});`;
    const run = record(RUNNERS.vitest, source, { others });
    assert.deepEqual(
      run.tests.map(({ name, verdict }) => [name, verdict]),
      [[run.file, undefined]],
    );
    assert.deepEqual(run.testsOf('inOne'), [run.file]);
    assert.match(run.print('findings').stdout, /cannot\s+follow\s+this\s+vitest/);
  },
);

it('keeps the async context of a tool that is at work when tracing begins', needsProbe, () => {
  const { events } = traceNode(
    {
      'mine.js': '',
      'node_modules/tool.js': `const storage = new (require('async_hooks').AsyncLocalStorage)();
        async function work() {
          await null;
          require('../mine.js');
          await null;
          console.log(storage.getStore());
        }
        storage.run('one', work);
        storage.run('two', work);`,
    },
    ['--', 'node', 'node_modules/tool.js'],
  );
  assert.equal(outputOf(events), 'one\ntwo\n');
});

it('finds a request that its test did not wait for, but no shared stream', needsProbe, () => {
  const source = `${HELPERS}
    const http = require('http');
    const [started, fetched, got, pushed] = [gate(), gate(), gate(), gate()];
    const server = http.createServer(async (request, response) => {
      if (request.url === '/stream') response.write('first');
      await started;
      response.end('last');
    });
    const url = (path) => 'http://127.0.0.1:' + server.address().port + path;
    describe('web', () => {
      beforeAll(() => new Promise((done) => server.listen(0, '127.0.0.1', done)));
      afterAll(() => server.close().closeAllConnections());
      async function load() {
        await fetch(url('/')); // in load
        fetched.open();
      }
      it('subscribes', () => new Promise((done) => {
        http.get(url('/stream'), (response) => response.on('data', done).on('end', () => pushed.open()));
      }));
      it('fetches', () => void load());
      it('gets', () => void http.get(url('/'), function onResponse() { setImmediate(got.open); }));
      it('waits', () => (started.open(), Promise.all([fetched, got, pushed])));
    });`;
  const run = record(RUNNERS['node:test'], source);
  run.assertCounts();
  assert.deepEqual(
    run
      .outlived()
      .map(({ title }) => title)
      .sort(),
    ['load outlived the test "web > fetches"', 'onResponse outlived the test "web > gets"'],
  );
});
