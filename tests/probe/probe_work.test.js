// Each kind of work is shown with its name, its line, its phase and its ending.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { describe, it } = require('node:test');
const { loopscope, needsLinux, outputOf, scratch } = require('../support/loopscope.js');
const { needsProbe, traceNode } = require('./support.js');

const trace = (source, ...options) => traceNode({ 'app.js': source }, [...options, 'app.js']);
const pick = (object, ...keys) => keys.map((key) => object?.[key]);
const lifeOf = (task) => task.events.map(({ event }) => event).filter((word) => word !== 'name');

const EVERY_KIND = `const fs = require('fs');
setTimeout(function timer() { console.log('timer'); }, 2);
setImmediate(function immediate() { console.log('immediate'); });
process.nextTick(function tick() { console.log('tick'); });
queueMicrotask(function micro() { console.log('micro'); });
Promise.resolve().then(function reaction() { console.log('reaction'); });
(async function resumed() { await 0; console.log('resumed'); })();
fs.readFile(__filename, function read() { console.log('read'); });
require('dns').lookup('localhost', function found() { console.log('found'); });
require('crypto').pbkdf2('a', 'b', 9, 8, 'sha1', function derived() { console.log('derived'); });
require('child_process').spawn('true', { stdio: 'ignore' }).on('exit', function exited() { console.log('exited'); });
process.on('exit', function last() { console.log('last'); });
`;

describe('the thread pool', needsProbe, () => {
  const source = `require('crypto').pbkdf2('a', 'b', 1, 8, 'sha1', () => {});
    require('zlib').gzip('a', () => {});
    require('dns').lookup('localhost', () => {});
    require('fs').stat('.', () => {});
    require('fs').watch('.').close();
    setTimeout(() => {});`;
  /** The size that each of the main script's tasks says that the pool has. */
  const sizes = ({ events }) =>
    events
      .filter(({ event, kind, parent }) => event === 'wait' && kind && parent === 0)
      .map(({ kind, threads }) => `${kind} ${threads ?? '-'}`);

  it('has its jobs marked with its size', () => {
    assert.deepEqual(sizes(trace(source)), [
      'work 4',
      'work 4',
      'dns 4',
      'fs 4',
      'fs -',
      'timeout -',
    ]);
  });

  it('is as large as the program asks, before its first job', () => {
    assert.equal(sizes(trace(`process.env.UV_THREADPOOL_SIZE = 2; ${source}`))[0], 'work 2');
  });
});

describe('kinds of work', needsProbe, () => {
  for (const detail of ['full', 'tasks']) {
    it(`have their names, lines and phases at --detail ${detail}`, () => {
      const { runs, events } = trace(EVERY_KIND, '--detail', detail);
      const own = runs.filter(({ internal, task }) => !internal && task !== 0);
      assert.deepEqual(
        own
          .map((run) => pick(run, 'line', 'name', 'kind', 'api', 'phase'))
          .sort((a, b) => a[0] - b[0]),
        [
          [2, 'timer', 'timeout', 'setTimeout', 'timers'],
          [3, 'immediate', 'immediate', 'setImmediate', 'check'],
          [4, 'tick', 'tick', 'process.nextTick', 'main'],
          [5, 'micro', 'microtask', 'queueMicrotask', 'main'],
          [6, 'reaction', 'promise', 'then', 'main'],
          [7, 'resumed', 'await', 'await', 'main'],
          [8, 'read', 'fs', 'fs.readFile', 'poll'],
          [9, 'found', 'dns', 'dns.lookup', 'poll'],
          [10, 'derived', 'work', 'crypto.pbkdf2', 'poll'],
          [11, 'exited', 'child', 'child_process.spawn', 'poll'],
          [12, 'last', 'hook', 'exit', 'exit'],
        ],
      );
      for (const run of own) assert.equal(run.printed, `${run.name}\n`);
      assert.equal(
        events.some(({ event }) => event === 'call'),
        detail === 'full',
      );
    });
  }

  it('a socket calls back in poll, pending and close', () => {
    const { runs } = trace(`const net = require('net');
      const server = net.createServer(function accepted(socket) { console.log('accepted'); socket.end('hi'); server.close(); });
      server.listen(0, '127.0.0.1', () => {
        const client = net.connect(server.address().port, '127.0.0.1');
        client.on('data', function data() { console.log('data'); });
        client.on('close', function closed() { console.log('closed'); });
      });
      const lost = new net.Socket().on('error', function failed() { console.log('failed'); });
      lost.connect('missing.sock');`);
    const phaseOf = (text) => runs.find(({ printed }) => printed === `${text}\n`).phase;
    const phases = ['accepted', 'data', 'closed', 'failed'].map(phaseOf);
    assert.deepEqual(phases, ['poll', 'poll', 'close', 'pending']);
  });

  for (const [detail, lines] of [
    ['full', [5, 6]],
    ['tasks', [5, 5]],
  ]) {
    it(`a pooled socket serves two requests at --detail ${detail}`, () => {
      const source = `const http = require('http');
        const server = http.createServer((_, response) => response.end()).listen(0, '127.0.0.1');
        server.on('listening', () => {
          const to = { host: '127.0.0.1', port: server.address().port, agent: new http.Agent({ keepAlive: true }) };
          http.get(to, (first) => { console.log('answer'); first.resume().on('close', () => setImmediate(() =>
            http.get(to, (second) => { console.log('answer'); second.resume(); server.close(); }))); });
        });`;
      const answers = trace(source, '--detail', detail).runs.filter(({ printed }) => printed);
      assert.deepEqual(
        answers.map(({ line }) => line),
        lines,
      );
    });
  }

  it('an anonymous listener goes by its line, not by the function of Node’s that calls it', () => {
    const source = `const server = require('net').createServer();
      server.listen(0, '127.0.0.1', () => { console.log('up'); server.close(); });`;
    const { stdout } = loopscope(['trace', '--node', 'app.js'], {
      cwd: scratch({ 'app.js': source }),
    });
    assert.match(stdout, /\+ tick on line 2 .*\n +\| up\n/);
  });

  it('a stream that has stopped reading does not hold the loop', () => {
    const { tasks } = trace(`process.stdin.on('data', () => {}).pause();`);
    const input = tasks.find(({ api, kind }) => api === 'process.stdin' && kind === 'net');
    assert.equal(input.events.at(-1).ref, false);
  });

  it('every step of a promised request has the line that asked', () => {
    const { tasks } = trace(`\nrequire('fs').promises.readFile(__filename).then(() => {});`);
    const steps = tasks.filter(({ kind, event }) => kind === 'fs' && event === 'wait');
    assert.ok(steps.length > 0);
    for (const step of steps) {
      assert.deepEqual(pick(step, 'api', 'line', 'internal'), [
        'fs.promises.readFile',
        2,
        undefined,
      ]);
    }
  });

  it('compression waits on the thread pool, and synchronous work does not', () => {
    const { tasks } = trace(`require('crypto').pbkdf2Sync('a', 'b', 9, 8, 'sha1');
      require('crypto').randomBytes(8);
      require('zlib').gzip('text', () => {});`);
    const work = tasks.filter(({ kind }) => kind === 'work');
    assert.deepEqual(pick(work[0], 'event', 'api', 'line'), ['wait', 'zlib.gzip', 3]);
    for (const task of work) assert.equal(lifeOf(task).at(-1), 'end');
  });
});

describe('origins', needsProbe, () => {
  it("name Node's function, whatever the program calls it", () => {
    const { tasks } = trace(`const mine = { load: require('fs').readFile, defer: process.nextTick };
      mine.load(__filename, () => mine.defer(() => {}));
      require('util').promisify(require('fs').stat)('.');
      require('dns').promises.lookup('localhost');
      require('zlib').gzip('text', () => {});`);
    const apis = tasks.filter(({ internal, api }) => !internal && api).map(({ api }) => api);
    assert.deepEqual([...new Set(apis)].sort(), [
      'dns.promises.lookup',
      'fs.readFile',
      'fs.stat',
      'process.nextTick',
      'zlib.gzip',
    ]);
  });

  for (const detail of ['full', 'tasks']) {
    it(`keep the line through Node's own steps at --detail ${detail}`, () => {
      const source = `const server = require('net').createServer();
        server.listen(0, '127.0.0.1', () => server.close());
        require('fs').createReadStream(__filename).on('end', () => console.log('end')).resume();`;
      const { tasks, runs } = trace(source, '--detail', detail);
      assert.equal(tasks.find(({ kind }) => kind === 'net').line, 2);
      assert.equal(runs.find(({ printed }) => printed).line, 3);
    });
  }

  it('are deduced for a hot function, and said to be, until it comes from elsewhere', () => {
    const source = `(function next(round = 0) {
        if (round < 1200) process.nextTick(next, round + 1);
        else if (round < 1400) process.nextTick(next, round + 1);
      })();`;
    const ticksAt = (detail) =>
      trace(source, '--detail', detail).tasks.filter(({ name }) => name === 'next');
    const ticks = ticksAt('tasks');
    ticks.forEach(({ inferred, line }, round) => {
      if (!inferred) assert.equal(line, round < 1200 ? 2 : 3);
      if (round < 1000 || round > 1250) assert.ok(!inferred, `round ${round}`);
    });
    assert.deepEqual(pick(ticks[1100], 'inferred', 'line', 'api'), [true, 2, 'process.nextTick']);
    assert.ok(ticksAt('full').every(({ inferred }) => !inferred));
  });
});

describe('timers', needsProbe, () => {
  it('carry the delay that was asked for and the one in force', () => {
    const { named } = trace(`setTimeout(function zero() {}, 0);
      setTimeout(function cut() {}, '2.5');
      setTimeout(function idle() {}, 60000).unref();`);
    assert.deepEqual(pick(named('zero'), 'asked', 'delay'), [0, 1]);
    assert.deepEqual(pick(named('cut'), 'asked', 'delay'), [2.5, 2]);
    assert.ok(named('idle').due - named('idle').time > 59_998);
    assert.deepEqual(
      named('idle').events.map(({ ref }) => ref),
      [true, false],
    );
  });

  it('are cancelled at once, however they are cleared', () => {
    const { named, events } = trace(`clearTimeout(setTimeout(function byObject() {}, 1));
      clearTimeout(+setTimeout(function byNumber() {}, 1));
      setTimeout(function byClose() {}, 1).close();
      clearImmediate(setImmediate(function immediate() {}));
      const stop = new AbortController();
      require('timers/promises').setTimeout(1, 0, { signal: stop.signal }).catch(() => {});
      stop.abort();`);
    const mainEnd = events.findIndex(({ event }) => event === 'end');
    const cancels = events.slice(0, mainEnd).filter(({ event }) => event === 'cancel');
    assert.equal(cancels.filter(({ inferred }) => !inferred).length, 5);
    assert.deepEqual(lifeOf(named('byNumber')), ['wait', 'cancel']);
    assert.deepEqual(lifeOf(named('immediate')), ['enqueue', 'cancel']);
  });

  it('wait again when they repeat or are refreshed', () => {
    const { named } = trace(`let beats = 0;
      const interval = setInterval(function beat() { if (++beats === 2) clearInterval(interval); }, 1);
      let again = true;
      setTimeout(function twice() { if (again) this.refresh(); again = false; }, 1);`);
    const run = ['enqueue', 'start'];
    assert.deepEqual(lifeOf(named('beat')), [
      'wait',
      ...run,
      'end',
      'wait',
      ...run,
      'cancel',
      'end',
    ]);
    assert.deepEqual(lifeOf(named('twice')), ['wait', ...run, 'wait', 'end', ...run, 'end']);
  });

  it('are shown as due, by deduction, while microtasks run', () => {
    const { named, events } = trace(`setTimeout(function foo() {}, 1);
      for (const until = Date.now() + 3; Date.now() < until; );
      queueMicrotask(function boo() {});`);
    const queued = named('foo').events[1];
    assert.equal(queued.inferred, true);
    assert.ok(events.indexOf(queued) < events.indexOf(named('boo').events[1]));
  });
});

describe('promise jobs', needsProbe, () => {
  it('know who subscribed, who settled, and which handler will run', () => {
    const { named } = trace(`let reject;
      const promise = new Promise((_, no) => (reject = no));
      process.nextTick(function subscribe() { promise.then(function kept() {}, function broken() {}); });
      setImmediate(function settle() {
        reject(1);
        setImmediate(function late() { promise.finally(function cleanUp() {}).catch(() => {}); });
      });`);
    const [subscribe, settle, late] = ['subscribe', 'settle', 'late'].map(
      (name) => named(name).task,
    );
    assert.equal(named('kept'), undefined);
    assert.deepEqual(pick(named('broken'), 'subscriber', 'parent', 'reason'), [
      subscribe,
      settle,
      'rejection',
    ]);
    assert.deepEqual(pick(named('cleanUp'), 'api', 'parent', 'settler'), ['finally', late, settle]);
  });

  it("that finally() adds are its own, and its callback's are not", () => {
    const { runs } = trace(`const ready = Promise.resolve();
      ready.finally(() => {
        ready.then(() => {});
      });`);
    const apisOn = (at) => runs.filter(({ line }) => line === at).map(({ api }) => api);
    assert.deepEqual(apisOn(2).slice(0, 2), ['finally', 'finally']);
    assert.deepEqual(apisOn(3), ['then']);
  });

  it('that adopt a promise have its line, whoever runs the queue', () => {
    const { runs } = trace(`process.nextTick(() => {});
      new Promise((resolve) =>
        resolve(Promise.resolve()));
      Promise.resolve().then(() => Promise.resolve());`);
    assert.deepEqual(
      runs
        .filter(({ queue }) => queue === 'microtask')
        .map((run) => pick(run, 'kind', 'line', 'internal')),
      [
        ['thenable', 3],
        ['promise', 4],
        ['promise', 3],
        ['thenable', 4],
        ['promise', 4],
      ].map((row) => [...row, undefined]),
    );
  });

  it('an await leaves the stack, and the same frame comes back', () => {
    const { events } = trace(`async function inner() { await 0; }
      async function outer() { await inner(); }
      outer();`);
    const left = events.filter(({ reason }) => reason === 'await');
    const back = events.filter(({ resumed }) => resumed);
    assert.deepEqual(
      back.map(({ name }) => name),
      ['inner', 'outer'],
    );
    assert.deepEqual(
      back.map(({ frame }) => frame),
      left.map(({ frame }) => frame),
    );
  });

  it('are followed in a vm context, whether or not it has a queue of its own', () => {
    const { named, events } = trace(`const vm = require('vm');
      vm.runInNewContext('Promise.resolve().then(function shared() {})', {}, 'inner.js');
      const code = 'Promise.resolve().then(() => log("own"))';
      vm.runInNewContext(code, { log: console.log }, { microtaskMode: 'afterEvaluate' });
      queueMicrotask(function after() { console.log('after'); });`);
    assert.deepEqual(pick(named('shared'), 'kind', 'api'), ['promise', 'then']);
    assert.equal(outputOf(events), 'own\nafter\n');
    assert.deepEqual(lifeOf(named('after')), ['enqueue', 'start', 'end']);
  });
});

describe('errors', needsProbe, () => {
  it('an uncaught one has its place, its stack and no frame of the probe', () => {
    const { events } = trace(`setTimeout(function fail() {\n  setTimeout('no function');\n});`);
    const error = events.find(({ event }) => event === 'error');
    assert.deepEqual(pick(error, 'reason', 'file', 'line'), ['throw', 'app.js', 2]);
    assert.match(error.text, /^TypeError.*ERR_INVALID_ARG_TYPE[^]*\.fail /);
    assert.doesNotMatch(error.text, /lib\/loopscope/);
    assert.equal(events.at(-1).code, 1);
  });

  it('those that a listener absorbs are marked', () => {
    const { events, runs } = trace(`process.on('uncaughtException', function absorb() {});
      process.on('unhandledRejection', function notice() {});
      setImmediate(() => { throw new Error('thrown'); });
      Promise.reject(new Error('rejected'));`);
    const errors = events.filter(({ event }) => event === 'error');
    assert.deepEqual(
      errors.map((error) => pick(error, 'reason', 'caught', 'line')),
      [
        ['rejection', true, 4],
        ['throw', true, 3],
      ],
    );
    assert.deepEqual(
      runs.filter(({ kind }) => kind === 'hook').map(({ name }) => name),
      ['notice', 'absorb'],
    );
  });
});

describe('the loop', needsProbe, () => {
  const sleepsIn = (source) =>
    trace(source).events.filter(({ event, reason }) => event === 'clock' && reason === 'sleep');

  it(
    'sleeps while it waits, and not while Node unpacks a message that has come',
    needsLinux,
    () => {
      const waiting = `(function nap(left) { if (left) setTimeout(nap, 20, left - 1); })(10);`;
      assert.notDeepEqual(sleepsIn(waiting), []);
      const unpacking = `const { port1, port2 } = new MessageChannel();
      port1.postMessage(Array.from({ length: 50000 }, (_, id) => ({ id })));
      port2.on('message', () => process.exit());`;
      // A busy machine can take the core away inside the wait itself.
      assert.ok([1, 2, 3, 4].some(() => sleepsIn(unpacking).length === 0));
    },
  );
});

describe('the program', needsProbe, () => {
  it('sees what it would see without the probe', () => {
    const source = `const promise = Promise.resolve(1);
      promise.then(() => console.log(promise, Reflect.ownKeys(promise)));
      console.log(process.execArgv, process.env.NODE_OPTIONS, Object.keys(require.cache).length);
      console.log(Object.keys(process.env).filter((name) => name.startsWith('LOOPSCOPE_PROBE')));
      console.log(setTimeout.name, setTimeout === require('timers').setTimeout, process.eventNames());
      console.log(process.getActiveResourcesInfo().filter((name) => !/Pipe|TTY/.test(name)));
      require('util').promisify(setTimeout)(1, 'promisified').then(console.log);`;
    const env = { NODE_OPTIONS: '--no-deprecation' };
    const cwd = scratch({ 'app.js': source });
    const plain = spawnSync('node', ['app.js'], { cwd, env: { ...process.env, ...env } });
    const { events } = traceNode({ 'app.js': source }, ['app.js'], env);
    assert.equal(outputOf(events), String(plain.stdout));
  });

  it('may print through /dev/stdout', () => {
    const { events } = trace(`require('fs').appendFileSync('/dev/stdout', 'seen');`);
    assert.equal(outputOf(events), 'seen');
  });

  it('throws, rather than rejects, at the top of an ES module', () => {
    const reasonOf = (source) =>
      traceNode({ 'app.mjs': source }).events.find(({ event }) => event === 'error').reason;
    assert.equal(reasonOf('throw new Error()'), 'throw');
    assert.equal(reasonOf('Promise.reject(new Error())'), 'rejection');
  });

  it("runs a worker's listener once for one message", () => {
    const { runs } = traceNode({
      'app.js': `new (require('worker_threads').Worker)('./other.js').on('message', function got() { console.log(1); });`,
      'other.js': `require('worker_threads').parentPort.postMessage(1);`,
    });
    assert.equal(runs.filter(({ name }) => name === 'got').length, 1);
  });

  it('may use async_hooks itself', () => {
    const { events, named } =
      trace(`const storage = new (require('async_hooks').AsyncLocalStorage)();
      storage.run('kept', async function task() { await 0; console.log(storage.getStore()); });`);
    assert.equal(outputOf(events), 'kept\n');
    assert.deepEqual(lifeOf(named('task')), ['enqueue', 'start', 'end']);
  });

  it('has its own destroy hook told of ticks and promises', () => {
    const { events } = trace(`require('v8').setFlagsFromString('--expose-gc');
      const collect = require('vm').runInNewContext('gc');
      const [types, gone] = [new Map(), new Set()];
      require('async_hooks').createHook({
        init: (id, type) => types.set(id, type),
        destroy: (id) => gone.add(types.get(id)),
      }).enable();
      process.nextTick(() => void Promise.resolve());
      (function look(tries) {
        collect();
        const seen = ['TickObject', 'PROMISE'].filter((type) => gone.has(type));
        if (seen.length < 2 && tries) setImmediate(look, tries - 1);
        else console.log(seen.join());
      })(20);`);
    assert.equal(outputOf(events), 'TickObject,PROMISE\n');
  });

  it('keeps its workers and children to itself', () => {
    const { events, named } = traceNode({
      'app.js': `const worker = new (require('worker_threads').Worker)('./other.js').on('exit', () => {
        require('child_process').fork('other.js').on('exit', (code) => console.log(code));
      });
      worker.unref();
      worker.ref();`,
      'other.js': 'setTimeout(function elsewhere() {}, 1);',
    });
    assert.equal(outputOf(events), '0\n');
    assert.equal(named('elsewhere'), undefined);
  });
});
