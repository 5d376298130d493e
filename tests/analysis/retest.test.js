// Orders that hold only on conditions, and how --require-guaranteed tests them.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, needsLinux, outputOf, scratch, traceEvents } = require('../support/loopscope');

const skipNode =
  (parseInt(process.versions.node) < 20 && '--node needs Node 20') || needsLinux.skip;
const HOSTS = [[], ['--node']];
const PRELUDE = `const a = () => console.log('A');
const b = () => console.log('B');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
`;
const stat = (callback) => `require('fs').stat('.', ${callback});`;
const TIMER_WINS = 'for (const end = Date.now() + 3; Date.now() < end; );';

const script = (code) => path.join(scratch({ 'app.js': PRELUDE + code }), 'app.js');

function why(file, ...options) {
  const { status, stdout, stderr } = loopscope(['why', '--json', ...options, file, 'A', 'B']);
  assert.notEqual(stdout, '', stderr);
  return { status, stderr, ...JSON.parse(stdout) };
}
const required = (file, ...options) => why(file, '--require-guaranteed', ...options);
const conditions = ({ unless }) => unless?.map(({ condition }) => condition);

const folder = path.join(__dirname, 'fixtures', 'verdicts');
for (const name of fs.readdirSync(folder)) {
  for (const host of HOSTS) {
    test(`${name} ${host}`, { skip: host[0] && skipNode }, () => {
      const { status, stderr } = required(path.join(folder, name), ...host);
      assert.equal(status, name.startsWith('holds') ? 0 : 1, stderr);
    });
  }
}

const cached = (fill, use) => `let cache;
function get(done) {
  if (cache) return done();
  ${stat('() => done()')}
}
${fill}
setTimeout(() => {
  ${use}
}, 200);`;

// Each prints A first as a rule, and B first under some timing.
const BRANCHES = {
  'a polled flag': `let ready;
    ${stat('() => (ready = true)')}
    const id = setInterval(() => { if (ready) a(clearInterval(id)); }, 300);
    setTimeout(b, 450);`,
  'a cache that answers at once': cached(stat('() => (cache = {})'), 'get(a);\n  b();'),
  'a cache that might have': cached('setTimeout(() => (cache = {}), 400);', 'get(b);\n  a();'),
  'a debounce': `let id;
    const poke = () => { clearTimeout(id); id = setTimeout(b, 300); };
    poke();
    ${stat('() => { a(); poke(); }')}`,
};
// Each prints B first whenever the immediate wins.
const CONTENDED = {
  'a chain of promises': `let tail = Promise.resolve();
    function add(job) { tail = tail.then(job); }
    setTimeout(() => add(async () => { a(); await sleep(5); }));
    setImmediate(() => add(b));`,
  listeners: `const bell = new (require('events'))();
    setTimeout(() => bell.on('ring', a));
    setImmediate(() => bell.on('ring', b));
    setImmediate(() => setTimeout(() => bell.emit('ring'), 5));`,
  'a list': `const list = [];
    setTimeout(() => list.push('A'));
    setImmediate(() => list.push('B'));
    setImmediate(() => setTimeout(() => { for (const item of list) console.log(item); }, 5));`,
  'a queue of jobs': `const jobs = [];
    let busy = false;
    function next() {
      if (busy || !jobs.length) return;
      busy = true;
      jobs.shift()();
      setTimeout(() => { busy = false; next(); }, 20);
    }
    setTimeout(() => next(jobs.push(a)));
    setImmediate(() => next(jobs.push(b)));`,
  'a flag': `let won = false;
    function finish() { if (!won) { won = true; b(); } }
    setTimeout(() => finish(a()));
    setImmediate(finish);`,
  'a once() listener': `const bell = new (require('events'))().once('ring', b);
    setTimeout(() => { a(); bell.emit('ring'); });
    setImmediate(() => bell.emit('ring'));`,
  'an abort': `const stop = new AbortController();
    stop.signal.addEventListener('abort', b);
    setTimeout(() => {
      a();
      stop.abort();
    });
    setImmediate(() => stop.abort());`,
};
const UNSOUND = {
  ...BRANCHES,
  ...CONTENDED,
  'a delay from the clock': `const end = Date.now() + 60;
    setTimeout(a, 50);
    setTimeout(b, end - Date.now());`,
  'a branch on a random number': `if (Math.random() < 0.999) a(), b();
    else b(), a();`,
};
for (const [name, code] of Object.entries(UNSOUND)) {
  test(`a second run swaps an order that rests on ${name}`, () => {
    const file = script(code);
    const { status, verdict, rule, schedule, unless } = required(file);
    assert.deepEqual({ status, verdict, rule }, { status: 1, verdict: 'timing', rule: 'branch' });
    assert.ok(unless.length > 0);
    assert.match(outputOf(traceEvents([file, '--schedule', schedule])), /B\n[^]*A\n/);
  });
}

for (const options of [['--detail', 'tasks'], ['--node']]) {
  test(
    `racers that share a list are named ${options}`,
    { skip: options[0] === '--node' && skipNode },
    () => {
      const { first, verdict, unless } = why(
        script(`${CONTENDED['a list']}\n${TIMER_WINS}`),
        ...options,
      );
      assert.deepEqual({ first, verdict }, { first: 'a', verdict: 'guaranteed' });
      const lines = unless.map(({ callbacks }) => callbacks.map(({ line }) => line).join());
      assert.ok(lines.includes('5,6'), lines.join(' '));
    },
  );
}

const SOUND = {
  'a test that both pass': `let n = 0;
    setImmediate(() => n++);
    setTimeout(async () => { a(); if (n >= 0) await sleep(1); b(); });`,
  'a list that is read once it is full': `const list = [];
    const get = async (wait, say) => { await wait; list.push(say?.()); };
    Promise.all([get(sleep(1), a), get(new Promise(setImmediate))]).then(b);`,
  'a random number that is no delay': 'Math.random(); setTimeout(a, 5); setTimeout(b, 9);',
};
for (const [name, code] of Object.entries(SOUND)) {
  test(`an order holds in spite of ${name}`, () => {
    const { status, verdict, unless, runs, stderr } = required(script(code));
    assert.deepEqual({ status, verdict }, { status: 0, verdict: 'guaranteed' });
    assert.ok(unless.length > 0 && runs > 1);
    assert.match(stderr, /the program runs again/);
  });
}

for (const host of HOSTS) {
  const skip = host[0] && skipNode;
  test(`with nothing to race, the program runs once ${host}`, { skip }, () => {
    const code = `sleep(5).then(a); sleep(9).then(b).then(() => { ${stat('() => Math.random()')} });`;
    const { status, unless, stderr } = required(script(code), ...host);
    assert.deepEqual({ status, unless, stderr }, { status: 0, unless: undefined, stderr: '' });
  });

  test(`the time counts only where delays decide ${host}`, { skip }, () => {
    const timers = why(script('performance.now();\nsetTimeout(a, 5); setTimeout(b, 9);'), ...host);
    assert.deepEqual([conditions(timers), timers.unless[0].line], [['clock'], 4]);
    assert.equal(
      why(script('Date.now(); setTimeout(b); queueMicrotask(a);'), ...host).unless,
      undefined,
    );
  });

  test(`what comes too late is in the trace ${host}`, { skip }, () => {
    const code = `const stop = new AbortController();
      const timer = setTimeout(function early() {});
      require('timers/promises').setTimeout(1, 0, { signal: stop.signal });
      setTimeout(() => { timer.unref(); clearTimeout(timer); stop.abort(); }, 5);`;
    const events = traceEvents([...host, script(code)]);
    const misses = events.filter(({ event }) => event === 'miss');
    const { task } = events.find(({ name }) => name === 'early');
    assert.deepEqual(
      misses.map(({ reason }) => reason),
      ['unref', 'clear', 'abort'],
    );
    assert.deepEqual([misses[0].target, misses[1].target], [task, task]);
  });
}

const LATE = {
  effect: `const fs = require('fs'), made = __filename + process.pid;
    fs.mkdir(made, () => fs.rmdirSync(made));
    if (fs.existsSync(made) && Date.now() - start > 100) b(), a();
    else a(), b();`,
  clock: stat(
    '() => { const left = start + 140 - Date.now(); setTimeout(a, 5); setTimeout(b, left); }',
  ),
};
for (const host of HOSTS) {
  const skip = host[0] && skipNode;
  for (const [condition, code] of Object.entries(LATE)) {
    test(`a file request turns the condition ${condition} ${host}`, { skip }, () => {
      const file = script(`const start = Date.now();\n${code}`);
      const answer = required(file, ...host);
      assert.equal(answer.status, 1);
      // A busy machine may swap them by itself on Node.
      if (host[0]) return;
      assert.deepEqual(conditions(answer), [condition]);
      assert.equal(outputOf(traceEvents([file, '--schedule', answer.schedule])), 'B\nA\n');
    });
  }

  test(`an await follows what had already settled its promise ${host}`, { skip }, () => {
    const awaiting = (promise) =>
      script(`const early = ${promise};
      (async () => { await new Promise((go) => setImmediate(setTimeout, go, 50)); await early; b(); })();`);
    const asked = "require('fs').promises.stat('.').then(a)";
    assert.equal(why(awaiting(asked), ...host).verdict, 'guaranteed');
    for (const rivalled of [
      `Promise.race([${asked}, sleep(300)])`,
      `new Promise((go) => { ${stat('() => go(a())')} setTimeout(go, 300); })`,
    ])
      assert.equal(why(awaiting(rivalled), ...host).verdict, 'timing', rivalled);
  });
}

test('a race that the slack cannot reach is no pass, and the answer names one that can', () => {
  const file = script(`const bell = new (require('events'))().once('ring', b);
    ${stat("() => { a(); bell.emit('ring'); }")}
    setTimeout(() => bell.emit('ring'), 3000).unref();`);
  const { status, stderr } = required(file, '--slack', '100');
  assert.equal(status, 3);
  assert.equal(required(file, '--slack', /Try --slack (\d+)/.exec(stderr)[1]).status, 1);
});

test('callbacks and calls that print nothing are found again', () => {
  const file = script(`const jobs = [];
    function save() {}
    function load() {}
    setTimeout(() => jobs.push(() => setImmediate(function first() { save(); })));
    setImmediate(() => jobs.push(() => setImmediate(function second() { load(); })));
    setImmediate(() => setTimeout(() => jobs.forEach((job) => job()), 5));`);
  for (const names of [
    ['first', 'second'],
    ['save', 'load'],
  ]) {
    const { status, stdout } = loopscope(['why', '--require-guaranteed', file, ...names]);
    assert.equal(status, 1);
    assert.match(stdout, /With --schedule \S+, \w+ came before/);
  }
});

test('B without A counts when the program then fails', () => {
  const { status, reason } = required(
    script(`let ready;
    setTimeout(() => { ready = true; });
    setImmediate(() => { if (ready) a(); b(); process.exitCode = ready ? 0 : 1; });`),
  );
  assert.equal(status, 1);
  assert.match(reason, /ended without A/);
});

test('a recording cannot be tested, and the answer gives the command that can', () => {
  const file = script(SOUND['a test that both pass']);
  const cwd = path.dirname(file);
  loopscope(['record', 'app.js', '-o', 'run.loop'], { cwd });
  const { status, stdout, stderr } = loopscope(
    ['why', 'run.loop', 'A', 'B', '--require-guaranteed'],
    { cwd },
  );
  assert.equal(status, 1);
  assert.match(stderr, /a recording cannot be run again/);
  const [, command] = /^ +loopscope (why .*)$/m.exec(stdout);
  assert.equal(loopscope(command.split(' '), { cwd }).status, 0);
});

test('a version 1 recording has its joins, and its races named', () => {
  const answer = why(path.join(__dirname, 'fixtures', 'v1-join.loop'));
  assert.deepEqual(
    [answer.verdict, answer.rule, conditions(answer)],
    ['guaranteed', 'join', ['race']],
  );
});

test('a test that is cut short is no pass', () => {
  assert.equal(
    required(script(stat('() => {}') + stat('() => b(a())')), '--max-runs', '1').status,
    3,
  );
});

test('messages to one port keep their order, and those to two need not', () => {
  const posting = (second) =>
    script(`const [x, y] = [new MessageChannel(), new MessageChannel()];
    for (const { port1 } of [x, y]) port1.onmessage = ({ data }) => console.log(data);
    x.port2.postMessage('A');
    ${second}.port2.postMessage('B');`);
  assert.equal(why(posting('x'), '--browser').rule, 'stream');
  assert.equal(why(posting('y'), '--browser').verdict, 'timing');
});
