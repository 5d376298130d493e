// What is said of promises, on every host and at both levels of detail: their events, the findings
// `await` and `rejection`, and the async stack.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const { assertLaws } = require('../conformance/laws.js');
const { project, RUNNERS } = require('../probe/runners.js');
const { cleanEnv, major, needsProbe } = require('../probe/support.js');
const { loopscope, parseLines, scratch } = require('../support/loopscope.js');

const HOSTS = [
  ['--detail=full'],
  ['--detail=tasks'],
  ['--browser'],
  ['--node', '--detail=full'],
  ['--node', '--detail=tasks'],
];

/** The lines of `loopscope COMMAND --json` about a program. */
function ask(command, code, options, { file = 'a.js', subjects = [] } = {}) {
  const args = [command, '--json', ...options, file, ...subjects];
  const { stdout, stderr } = loopscope(args, { cwd: scratch({ [file]: code }), env: cleanEnv() });
  assert.ok(stdout || command === 'findings', stderr);
  return parseLines(stdout);
}

/** A loaded machine may block any callback, so findings of other kinds are let pass. */
const ofPromises = (found) => found.filter(({ finding }) => /await|rejection/.test(finding));
const brief = (found) => ofPromises(found).map(({ line, title }) => `${line}: ${title}`);
const framesOf = ({ async_stack }) =>
  async_stack.map(({ act, api, name, line }) => [api ?? act, name, line].filter(Boolean).join(' '));

const NEVER = 'const never = () => new Promise(() => {});';
const SLEEP = 'const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));';

const STUCK = `${NEVER}
  async function inner() { await null; await never(); }
  async function middle() { return inner(); }
  async function outer() { await Promise.all([1, middle()]); }
  outer().then(function done() {}).catch(() => {});`;

const RAISE = {
  'a then that never ran': [
    `function connect(ready) { return new Promise((resolve) => { if (ready) resolve(); }); }
    connect(false).then(function start() {});`,
    '2: start never ran, since the promise of line 1 never settled',
  ],
  'a race that nobody wins': [
    `${NEVER}
    (async function main() { await Promise.race([never(), never()]); })();`,
    '2: an await in main never resumed, since the promise of line 1 never settled',
  ],
  'the one waiter on a promise that is in no race': [
    `const lock = new Promise(() => {});
    async function racer() { await lock; }
    Promise.race([racer(), 1]);
    (async function plain() { await lock; })();`,
    '4: an await in plain never resumed, since the promise of line 1 never settled',
  ],
  'a call that waits for itself': [
    `const result = (async function knot() { await null;
      await result; })();`,
    '2: an await in knot never resumed, since the promise of line 1 never settled',
  ],
  'an async generator and the loop over it': [
    `${NEVER}
    async function* pages() { yield 1; await never(); }
    (async function read() { for await (const page of pages()); })();`,
    '2: an await in pages never resumed, since the promise of line 1 never settled',
  ],
  'a dropped call': [
    `const query = () => new Promise((_, reject) => setTimeout(() => reject(new Error('no')), 5));
    async function audit() { await query(); }
    async function login() {
      audit();
    }
    login();`,
    '4: nobody handled a rejection (Error: no): login dropped the promise on line 4',
  ],
  'a dropped call that throws at once': [
    `async function check() { throw new Error('no'); }
    setTimeout(function submit() {
      check();
    });`,
    '3: nobody handled a rejection (Error: no): submit dropped the promise on line 3',
  ],
  'a dropped chain': [
    `async function load() { await null; throw new Error('no'); }
    setTimeout(function show() {
      load().then(() => {})
        .then(() => {});
    });`,
    '4: nobody handled a rejection (Error: no): show dropped the promise on line 4',
  ],
  'a rejection that may have been returned': [
    `function refuse() { return Promise.reject(new Error('no')); }
    setTimeout(function submit() { refuse(); });`,
    '1: nobody handled a rejection (Error: no): refuse, or its caller submit, dropped the promise on line 1',
  ],
};

const NEAR_MISSES = `${NEVER} ${SLEEP}
  async function slow() { await never(); }
  (async () => { await Promise.race([slow(), never().then(function late() {}), sleep(1)]); })();
  Promise.any([slow(), 1]);
  Promise.all([slow(), Promise.reject(new Error('first'))]).catch(() => {});
  const shutdown = never();
  shutdown.catch(function onAbort() {});
  shutdown.then(undefined, function onAbort() {});
  shutdown.finally(function tidy() {});
  new Promise((resolve, reject) => { never().then(resolve, reject); setTimeout(resolve); });
  sleep(2).then(function soon() {});
  (async function caught() { throw new Error('no'); })().catch(() => {});`;

for (const host of HOSTS) {
  const isNode = host[0] === '--node';
  const isFull = !host.includes('--detail=tasks');

  describe(host.join(' '), isNode ? needsProbe : {}, () => {
    for (const [name, [code, expected]] of Object.entries(RAISE)) {
      it(`finds ${name}`, () => assert.deepEqual(brief(ask('findings', code, host)), [expected]));
    }

    it('gives one finding for a chain, from its root up', () => {
      const found = ofPromises(ask('findings', STUCK, host));
      assert.deepEqual(brief(found), [
        '2: an await in inner never resumed, since the promise of line 1 never settled',
      ]);
      assert.match(found[0].explanation, /inner on line 2, outer on line 4, done on line 5\./);
      assert.equal(found[0].origin.line, 1);
      assert.deepEqual(framesOf(found[0]), [
        'await inner 2',
        'call middle 3',
        'call outer 4',
        'call 5',
      ]);
    });

    it('finds nothing in lost races, idle handlers and waits that end', () =>
      assert.deepEqual(brief(ask('findings', NEAR_MISSES, host)), []));

    if (host[0] !== '--browser') {
      it('finds nothing in a program that exits, by whatever name', () => {
        const code = `${STUCK} const leave = process['ex' + 'it']; setImmediate(() => leave());`;
        assert.deepEqual(brief(ask('findings', code, host)), []);
      });

      it('is not put off by a mention of exit', () => {
        const code = `${STUCK} process.on('SIGTERM', () => process.exit());`;
        assert.equal(brief(ask('findings', code, host)).length, 1);
      });

      it("finds a module's own await", () => {
        const code = '\nawait new Promise(() => {});';
        assert.match(
          brief(ask('findings', code, host, { file: 'a.mjs' })).join('|'),
          /^2: an await in the module's top level never resumed[^|]*$/,
        );
      });
    }

    it('tells who made a promise, who waits on it, and how it settles', () => {
      const code = `${SLEEP}
        async function load() { await sleep(1); throw new Error('no'); }
        load().catch(function recover() {});`;
      const events = ask('trace', code, host);
      assertLaws(events);
      const made = (by) => events.find((it) => it.event === 'promise' && it.by === by);
      const [call, timer, derived] = ['async', 'constructor', 'then'].map(made);
      assert.deepEqual([call.name, call.line, call.caller.line], ['load', 2, 3]);
      assert.deepEqual([timer.name, timer.line, timer.caller.name], ['sleep', 1, 'load']);
      for (const [promise, result, api, name, outcome] of [
        [timer, call, 'await', 'load', 'fulfilled'],
        [call, derived, 'catch', 'recover', 'rejected'],
      ]) {
        const about = (event) =>
          events.filter((it) => it.event === event && it.promise === promise.promise);
        const [wait, ...others] = about('subscribe');
        assert.deepEqual([wait.result, wait.api, wait.name], [result.promise, api, name]);
        assert.deepEqual([others, about('settle').map((it) => it.outcome)], [[], [outcome]]);
        const { job } = events.find(
          (it) => it.event === 'react' && it.subscription === wait.subscription,
        );
        assert.equal(events.find((it) => it.kind && it.task === job).name, name);
      }
    });

    it('reports the tries that come too late, and which settled promise is awaited', () => {
      // Timers of one delay keep their order, however busy the machine is.
      const code = `${SLEEP}
        const twice = new Promise((yes, no) => { setTimeout(yes, 1); setTimeout(no, 1); });
        Promise.race([sleep(1), sleep(1)]);
        Promise.all([sleep(1), sleep(1), sleep(1)].map((it, i) => (i ? it.then(fail) : it))).catch(() => {});
        Promise.any([sleep(1), sleep(1).then(fail), sleep(1)]);
        new Promise((yes) => { setTimeout(yes, 1); yes(sleep(1)); });
        new Promise((yes) => yes({ then(once) { setTimeout(once); setTimeout(once); } }));
        setTimeout(async function last() { await twice; twice.then(function after() {}); }, 20);
        function fail() { throw new Error('no'); }`;
      const events = ask('trace', code, host);
      assertLaws(events);
      const madeOn = (line) =>
        events.find(
          (it) =>
            /constructor|combinator/.test(it.by) && it.event === 'promise' && it.line === line,
        );
      const triesOn = (line) =>
        events
          .filter((it) => it.event === 'settle' && it.promise === madeOn(line).promise)
          .map(({ outcome, late }) => (late ? `late ${outcome}` : outcome))
          .join(', ');
      assert.equal(events[0].late ?? false, !isNode || major <= 24);
      assert.deepEqual([3, 4, 5].map(triesOn), [
        'fulfilled, late fulfilled',
        'rejected, late rejected',
        'fulfilled, late fulfilled',
      ]);
      if (events[0].late) {
        assert.deepEqual([2, 6, 7].map(triesOn), [
          'fulfilled, late rejected',
          'adopting, late fulfilled, fulfilled',
          'adopting, fulfilled, late fulfilled',
        ]);
      }
      const waiters = events.filter(
        (it) => it.event === 'subscribe' && it.promise === madeOn(2).promise,
      );
      assert.deepEqual(
        waiters.map(({ name }) => name),
        ['last', 'after'],
      );
    });

    it(isFull ? 'gives each value in short, and runs no getter or trap' : 'keeps no values', () => {
      const code = `const spy = () => console.log('seen');
        class User { name = 'ada'; }
        const values = [-0, 1n, 'a\\nb', 'x'.repeat(60), [1, [2, [3]]], { a: null, get b() { spy(); } },
          new User(), new Map(), new Uint8Array(3), new RangeError('far'), function go() {},
          new Proxy({}, { ownKeys: spy, getPrototypeOf: spy, getOwnPropertyDescriptor: spy }), Array(1e6).fill(10)];
        for (const value of values) new Promise((_, reject) => reject(value)).catch(() => {});`;
      const events = ask('trace', code, host);
      assert.ok(!events.some(({ event }) => event === 'output'));
      assert.deepEqual(
        events
          .filter((it) => it.event === 'settle' && it.outcome === 'rejected')
          .flatMap((it) => it.text ?? []),
        isFull
          ? [
              '-0',
              '1n',
              "'a\\nb'",
              `'${'x'.repeat(48)}…'`,
              '[1, [2, […]]]',
              '{ a: null, b: (getter) }',
              "User { name: 'ada' }",
              'Map {…}',
              'Uint8Array(3)',
              'RangeError: far',
              'function go',
              'Proxy',
              `[${'10, '.repeat(13)}…]`,
            ]
          : [],
      );
    });

    if (isFull) {
      it('pictures them in an export', () => {
        const cwd = scratch({
          'a.js': `Promise.all([new Promise((yes) => setTimeout(yes, 1, 7))]).then(function show() {});`,
        });
        loopscope(['export', ...host, '--size=120x36', 'a.js', '-o', 'a.cast'], {
          cwd,
          env: cleanEnv(),
        });
        const film = fs.readFileSync(path.join(cwd, 'a.cast'), 'utf8');
        for (const text of ['Promises', '0 of 1', '1 of 1', '.then show', 'with [7]'])
          assert.ok(film.includes(text), text);
      });
    }

    if (isNode && isFull) {
      it('tells the same story as the built-in loop', () => {
        const cwd = scratch({
          'a.js': `async function load(id) { await new Promise((yes) => yes(id)); await null; throw id; }
            Promise.any([load(1), load(2)]).then(function show() {}).catch(function recover() {});`,
        });
        const told = (options) => {
          const film = `${options.length}.cast`;
          loopscope(['export', ...options, '--size=200x50', 'a.js', '-o', film], {
            cwd,
            env: cleanEnv(),
          });
          return fs.readFileSync(path.join(cwd, film), 'utf8');
        };
        const sentences = [
          'load is called, and gets a pending promise.',
          'new Promise makes a pending promise, and calls its executor.',
          'load pauses at await; the rest of it joins',
          'load(2) throws 2, which rejects its promise.',
          'The rejection passes by show',
        ];
        for (const film of [told([]), told(host)])
          assert.deepEqual(
            sentences.filter((text) => !film.includes(text)),
            [],
          );
      });
    }

    if (!isFull) {
      it('says nothing of an await of a settled promise', () => {
        const count = (awaits) =>
          ask(
            'trace',
            `(async () => { await 0; for (let i = 0; i < ${awaits}; i++) await (async () => i)(); })();`,
            host,
          ).filter(({ event }) => /promise|subscribe|settle|react/.test(event)).length;
        assert.equal(count(50), count(0));
      });
    }

    it('follows a timer to its call, and an await to its callers', () => {
      const code = `async function inner() { await new Promise((wake) => setTimeout(wake, 1));
          setTimeout(function target() {}); }
        async function outer() { await inner(); }
        setTimeout(function begin() { outer(); });`;
      const [answer] = ask('why', code, host, { subjects: ['target'] });
      assert.deepEqual(framesOf(answer), [
        isFull ? 'setTimeout inner 2' : 'setTimeout 2',
        isFull || isNode ? 'await inner 1' : 'await inner',
        'call outer 3',
        'call begin 4',
        'setTimeout 4',
      ]);
      assert.ok(answer.async_stack[0].time > answer.async_stack.at(-1).time);
    });

    it('folds a loop in the async stack', () => {
      const code = `(function again(left) {
        setTimeout(left ? () => again(left - 1) : function target() {}); })(5);`;
      const [{ async_stack }] = ask('why', code, host, { subjects: ['target'] });
      assert.equal(async_stack[0].times, 6);
      assert.ok(async_stack.length <= 3);
    });
  });
}

it('leaves stack traces as they are on the built-in loop', () => {
  const code = `(async function f() { await null; console.log(new Error('here').stack); })();`;
  const cwd = scratch({ 'a.js': code });
  const traced = parseLines(loopscope(['trace', '--json', 'a.js'], { cwd }).stdout);
  const { text } = traced.find(({ event }) => event === 'output');
  assert.equal(text, loopscope(['run', 'a.js'], { cwd }).stdout);
});

it('says so when there are too many promises to follow', () => {
  const input = `for (let i = 0; i < 11000; i++) Promise.resolve();`;
  for (const host of [[], ...(needsProbe.skip ? [] : [['--node']])]) {
    const { stdout } = loopscope(['findings', ...host, '--detail=tasks', '-'], { input });
    assert.match(stdout, /Not covered:[^]*(too many to\s+follow|hot\s+loop)/);
  }
});

it('says so too after a long loop of awaits of plain values', () => {
  const said = (count) =>
    loopscope(['findings', '-e', `(async () => { for (let i = 0; i < ${count}; i++) await i; })()`])
      .stdout;
  assert.match(said(21000), /too many to\s+follow/);
  assert.doesNotMatch(said(19000), /too many to\s+follow/);
});

it('gives answers from a recording that has no promises', () => {
  const file = path.join(__dirname, 'fixtures', 'v1-stuck.loop');
  assert.deepEqual(brief(parseLines(loopscope(['findings', '--json', file]).stdout)), [
    '1: an await in load never resumed',
  ]);
});

describe('a server that lives on', needsProbe, () => {
  /** Asks for each path in turn over one connection, and stops the run once the last has waited. */
  const serve = (paths, handler) => `const http = require('node:http');
    ${handler}
    const agent = new http.Agent({ keepAlive: true });
    const paths = ${JSON.stringify(paths)};
    const get = () => http.get({ host: '127.0.0.1', port: server.address().port, path: paths.shift(), agent },
      (response) => response.resume().on('end', () => paths.length && setImmediate(get)));
    const server = http.createServer(handle).listen(0, '127.0.0.1', get);
    server.on('request', () => paths.length || process.emit('last'));
    const stop = () => process.kill(process.ppid, 'SIGINT');
    process.on('last', () => setTimeout(stop, 1100));`;
  const findings = (code) => ask('findings', code, ['--node', '--detail=tasks']);

  it('names the stuck handler and its request, once', () => {
    const found = findings(
      serve(
        ['/cart', '/checkout'],
        `const lock = new Promise(() => {}); setInterval(function metrics() {}, 50);
        (async function idle() { await new Promise((wake) => wakeIdle = wake); })(); var wakeIdle;
        async function handle({ url }, response) { await new Promise(setImmediate);
          if (url === '/checkout') await lock; else setTimeout(() => {}, 1e6); response.end(); }`,
      ),
    );
    assert.deepEqual(brief(found), [
      '5: handle is stuck on the promise of line 2, and GET /checkout is unanswered',
    ]);
    assert.equal(found.filter(({ title }) => title.includes('/checkout')).length, 1);
    assert.deepEqual(framesOf(ofPromises(found)[0]), ['await handle 5']);
  });

  it('finds nothing in a wait for a timer', () => {
    const handler = `${SLEEP} async function handle(_, response) { await sleep(1e6); response.end(); }`;
    assert.deepEqual(brief(findings(serve(['/slow'], handler))), []);
  });

  it('finds nothing in a long poll that a request has been seen to end', () => {
    const handler = `let wake;
      async function handle({ url }, response) {
        if (url === '/send') return wake(), response.end();
        if (url === '/first') response.end();
        await new Promise((resolve) => (wake = resolve));
      }`;
    assert.deepEqual(brief(findings(serve(['/first', '/send', '/poll'], handler))), []);
  });
});

for (const [name, runner] of Object.entries(RUNNERS)) {
  it(`names the test that timed out, under ${name}`, { skip: runner.skip }, () => {
    const limited = (title, body) =>
      ({
        'node:test': `it('${title}', { timeout: 50 }, ${body});`,
        mocha: `it('${title}', ${body}).timeout(50);`,
      })[name] ?? `it('${title}', ${body}, 50);`;
    const { cwd, files } = project(runner, {
      a: ` ${NEVER}
      it('leaves one on purpose', () => { never().then(function unused() {}); });
      async function save() { await never(); }
      ${limited('saves', 'async () => { await save(); }')}
      ${limited('is slow', 'async () => { await new Promise((done) => setTimeout(done, 300)); }')}`,
    });
    const args = ['findings', '--json', '--node', '--detail=tasks', '--', ...runner.command()];
    const { stdout } = loopscope([...args, ...files], { cwd, env: cleanEnv() });
    assert.match(
      brief(parseLines(stdout)).join('|'),
      /^3: save is stuck on the promise of (line |a\.test\.m?js:)1, and the test "saves" failed$/,
    );
  });
}
