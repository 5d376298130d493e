'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cases, loopscope, outputOf, parseLines, traceEvents } = require('../support/loopscope');

const block = (ms) => `for (const end = Date.now() + ${ms}; Date.now() < end; );`;

function findings(code, ...options) {
  const { status, stdout, stderr } = loopscope(['findings', '--json', ...options, '-'], {
    input: code,
  });
  const found = parseLines(stdout);
  assert.ok(found.length > 0 ? status === 1 : status === 0 || status === 3, stderr);
  return found;
}

/** The program has exactly one finding: of this kind, on this line, saying this. */
function raises(kind, line, words, code, ...options) {
  test(`${kind}: ${words.source} ${options}`, () => {
    const found = findings(code, ...options);
    assert.deepEqual(
      found.map((finding) => [finding.finding, finding.line]),
      [[kind, line]],
    );
    assert.match(`${found[0].title}. ${found[0].explanation}`, words);
  });
}

function nearMiss(name, code, ...options) {
  test(`near miss: ${name}`, () => assert.deepEqual(findings(code, ...options), []));
}

const chain = (schedule, count) => `let left = ${count};
  function again() { if (left-- > 0) ${schedule}(again); }
  again();
  setTimeout(function victim() {}, 0);`;

raises('starvation', 2, /ticks from again starved victim/, chain('process.nextTick', 500));
raises('starvation', 2, /500 microtasks/, chain('queueMicrotask', 500), '--detail', 'tasks');
raises(
  'starvation',
  2,
  /victim never had its turn/,
  chain('queueMicrotask', 1e9),
  '--max-events=50000',
);
for (const [schedule, ...options] of [['Promise.resolve().then'], ['process.nextTick', '--node']]) {
  test(`an endless chain of ${schedule} is cut short, and the answer says so`, () => {
    const { status, stdout, stderr } = loopscope(
      ['findings', '--detail', 'tasks', ...options, '-'],
      { input: chain(schedule, Infinity) },
    );
    assert.equal(status, 1, stderr);
    assert.match(stdout, /starvation: \w+ from again starved victim/);
    assert.match(stdout, /A chain of 52\d{4} /);
    assert.match(stderr, /might yet have ended \(raise it with --max-events\)/);
  });
}

test('a long loop of awaits is followed to its end', () => {
  const input = '(async () => { for (let i = 0; i < 6e5; i++) await i; throw 1; })();';
  const { stdout, stderr } = loopscope(['findings', '--detail', 'tasks', '-'], { input });
  assert.match(stdout, /: rejection: /);
  assert.doesNotMatch(stdout + stderr, /starvation|limit/);
});

nearMiss('a short chain', chain('process.nextTick', 10));
nearMiss('a long chain that lets the loop turn', chain('setImmediate', 500));
nearMiss(
  'a long chain with nobody ready',
  chain('queueMicrotask', 500).replace('{}, 0', '{}, 900'),
);
nearMiss(
  'many jobs side by side',
  'setTimeout(() => {}); for (let i = 0; i < 500; i++) queueMicrotask(() => {});',
);

const awaits = (count, work = '') => `setTimeout(function victim() {}, 0);
  (async function work() { for (let i = 0; i < ${count}; i++) { await null; ${work} } })();`;

raises('starvation', 2, /microtasks from work starved victim/, awaits(2000));
raises('starvation', 2, /10 microtasks.* ran for (29|30)\d/, awaits(10, block(30)));
raises('starvation', 2, /from work/, `${awaits(2000).slice(0, -1)}\n.then(function last() {});`);
nearMiss('a loop of awaits over a modest list', awaits(200));
nearMiss('a few awaits with little work between', awaits(10, block(3)));

const hog = (ms) => `setTimeout(function victim() {}, 20);
  setTimeout(function hog() {
    ${block(ms)}
  }, 1);`;

raises(
  'blocking',
  3,
  /hog blocked the loop for (199|20\d).*victim ran 1[78]\d.* ms late/,
  hog(200),
);
raises('blocking', 3, /hog blocked the loop/, hog(200), '--detail', 'tasks');
raises('blocking', 2, /main script blocked/, `setTimeout(() => {}, 1);\n${block(100)}`);
raises('blocking', 2, /never returned/, 'let done;\nwhile (!done) {}', '--max-time', '1');
raises(
  'blocking',
  2,
  /spin blocked the loop and never returned/,
  `for (let i = 0; i < 99; i++) queueMicrotask(() => {});
  setTimeout(function spin() { for (;;); });`,
  '--max-time=1',
);
nearMiss('a brief callback', hog(10));
nearMiss('a slow start that keeps nothing waiting', block(100));

const nested = `function checksum() {
    ${block(300)}
  }
  function render() { checksum(); }
  (async function handle() {
    await new Promise((resolve) => setTimeout(resolve, 5));
    for (let i = 0; i < 20000; i++);
    render();
  })();`;
const callers = /^checksum blocked.*called by render on line 4, and that by handle on line 8/;

raises('blocking', 2, callers, nested);
raises('blocking', 2, callers, nested, '--detail', 'tasks');
for (const options of [[], ['--detail=tasks'], ['--clock=real']]) {
  const computing = nested.replace(block(300), 'for (let i = 0; i < 4e8; i++);');
  raises('blocking', 2, callers, `${computing} // computing`, '--max-time=60', ...options);
}
raises(
  'blocking',
  2,
  /^inner blocked the loop and never returned.*by outer on line 4/,
  'function inner(done) {\n  while (!done) {}\n}\nsetTimeout(function outer() { inner(); });',
  '--detail=tasks',
  '--max-time=1',
);
raises(
  'blocking',
  1,
  /^index blocked.*called by top-level code on line 2/,
  `function index() { ${block(100)} }\nindex(); setTimeout(() => {}, 1);`,
);
nearMiss('a script that has no use for the loop', `function sum() { ${block(100)} }\nsum();`);

test('a regular expression is not disturbed by sampling', () => {
  const input = `setTimeout(() => console.log(/^(a+)+$/.test('a'.repeat(23) + 'b')));`;
  const events = traceEvents(['--detail=tasks', '-'], { input });
  assert.equal(outputOf(events), 'false\n');
});

test('on the virtual clock only a stall is sampled, and a busy-wait alike in every run', () => {
  const samples = (ms) =>
    traceEvents(['--detail=tasks', '-'], { input: hog(ms) }).filter(
      ({ event }) => event === 'sample',
    );
  assert.deepEqual(samples(40), []);
  const [first, again] = [samples(60), samples(60)];
  assert.deepEqual([first[0].stack[0].name, first[0].stack[0].line], ['hog', 3]);
  assert.deepEqual(again, first);
});

const crowd = (count, schedule = 'setTimeout(crunch, 1)') => `function crunch() { ${block(4)} }
  setTimeout(function heartbeat() {}, 10);
  for (let i = 0; i < ${count}; i++) ${schedule};`;

raises('lag', 1, /^heartbeat ran 35\d ms late, behind 8\d runs of crunch/, crowd(90));
raises('lag', 1, /behind 8\d runs of crunch/, crowd(90, 'setImmediate(crunch)'), '--detail=tasks');
raises('lag', 1, /behind 8\d runs of crunch/, crowd(90, 'queueMicrotask(crunch)'));
raises('lag', 1, /behind 8\d runs of crunch/, crowd(90), '--browser');
nearMiss('a small crowd', crowd(20));
nearMiss('a crowd that keeps only itself waiting', crowd(90).replace('{}, 10', '{}, 900'));
nearMiss(
  'the same work, a piece each turn',
  crowd(1, '(function next(left) { crunch(); if (left) setImmediate(next, left - 1); })(90)'),
);

test('a version 1 recording has the answer of its release, and says that lag was not looked for', () => {
  const stem = path.join(cases, '..', 'recordings', 'v1-stalls');
  const [released] = parseLines(fs.readFileSync(`${stem}.findings`, 'utf8'));
  const { stdout, stderr } = loopscope(['findings', '--json', `${stem}.loop`]);
  const found = parseLines(stdout);
  assert.deepEqual(found, [{ ...found[0], ...released }]);
  assert.match(stderr, /lag was not looked for/);
});

const racers = `setTimeout(() => console.log('t'), 0);\nsetImmediate(() => console.log('i'));`;

raises('race', 1, /log\('t'\)` ran before `\(\) => log\('i'\)` only by timing/, racers);
nearMiss('the same two from an I/O callback', `require('fs').stat('.', () => { ${racers} });`);
nearMiss('a race that shows in no output', 'setTimeout(() => {}, 0); setImmediate(() => {});');
nearMiss('a wide margin', racers.replace(', 0', ', 500'));

const SLEEP = 'const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));';
const job = `${SLEEP}
  async function job(id) {
    await sleep(3 - id);
    await require('fs').promises.stat('.');
    await new Promise(setImmediate);
    console.log(id);
  }`;
const later = 'const later = (ms, callback) => setTimeout(callback, ms);';

for (const detail of ['full', 'tasks']) {
  const options = ['--detail', detail];
  nearMiss(
    `runs of one call chain, at ${detail}`,
    `${job} Promise.all([job(0), job(1), job(2)]).then(() => console.log('done'));`,
    ...options,
  );
  nearMiss(
    `runs of one callback, at ${detail}`,
    `for (const ms of [2, 1]) setTimeout(() => console.log(ms), ms);`,
    ...options,
  );
  raises(
    'race',
    1,
    /only by timing/,
    `${SLEEP} sleep(2).then(() => console.log('a')); sleep(1).then(() => console.log('b'));`,
    ...options,
  );
  raises(
    'race',
    1,
    /b ran before a only by timing/,
    `${later} later(2, function a() { console.log(); }); later(1, function b() { console.log(); });`,
    ...options,
  );
}
raises(
  'race',
  1,
  /only by timing/,
  `${later} later(2, () => console.log('a')); later(1, () => console.log('b'));`,
);
raises('race', 2, /only by timing/, `function both() {\n${racers} }\nboth(); both();`);

test('each program that races in Node is reported', () => {
  const folder = path.join(cases, 'races');
  for (const name of fs.readdirSync(folder).filter((file) => file.endsWith('.js'))) {
    const found = parseLines(loopscope(['findings', '--json', path.join(folder, name)]).stdout);
    assert.deepEqual(
      found.map(({ finding }) => finding),
      ['race'],
      name,
    );
  }
});

const rejected = `\nconst p = Promise.reject(new TypeError('no luck'));`;

raises('rejection', 2, /TypeError: no luck.*ends the process/, rejected);
raises(
  'rejection',
  2,
  /global listener/,
  `${rejected} process.on('unhandledRejection', () => {});`,
);
raises('rejection', 2, /a rejection \("nope"\)/, `\nPromise.reject('nope');`);
raises('rejection', 2, /too late/, `${rejected} setTimeout(() => p.catch(() => {}));`);
nearMiss(
  'a handler added within the drain',
  `${rejected} queueMicrotask(() => p.catch(() => {}));`,
);

const waiter = (executor) => `async function load() {
    await null;
    await new Promise(${executor});
  }
  load();`;

raises('await', 3, /an await in load never resumed/, waiter('() => {}'));
nearMiss('an await that resumes late', waiter('(resolve) => setTimeout(resolve, 9000)'));
nearMiss(
  'an await cut off by exit',
  `${waiter('(resolve) => setTimeout(resolve, 9)')} setImmediate(() => process.exit());`,
);
const EXITS = '(async () => { await (async () => { await null; process.exit(); })(); })();';
nearMiss('an await of the function that exits', EXITS);
nearMiss('a generator left at a yield', '(function* () { yield 1; })().next();');

const beating = '\nconst id = setInterval(function beat() {}, 100);';

for (const events of [1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011]) {
  raises('alive', 2, /beat is keeping the loop alive/, beating, `--max-events=${events}`);
}
nearMiss('an interval that is cleared', `${beating} setTimeout(clearInterval, 950, id);`);
nearMiss("an interval that is unref'd", `${beating} id.unref();`);

test('the basics raise none', () => {
  const folder = path.join(cases, 'basics');
  for (const name of fs.readdirSync(folder).filter((file) => file.endsWith('.js'))) {
    const { status, stdout } = loopscope(['findings', path.join(folder, name)]);
    const clear = 'No findings in this run.\nCovered: 1 process: all of your code that ran.\n';
    assert.deepEqual([status, stdout], [0, clear], name);
  }
});

test('the text has the place and its line, once however often it happened', () => {
  const input = `process.on('unhandledRejection', () => {});
    for (const n of [1, 2, 3]) Promise.reject(new Error('lost'));`;
  const { stdout } = loopscope(['findings', '-'], { input });
  assert.match(stdout, /^\[stdin\]:2: rejection: .*\(3 times\)\n +2 \| for \(const n/);
  assert.ok(loopscope(['trace', '-'], { input }).stdout.endsWith(stdout.split('\nCovered')[0]));
});

test(
  'the same findings under --node',
  { skip: parseInt(process.versions.node) < 20 && '--node needs Node 20' },
  () => {
    // A loaded machine may block any callback, so other findings are let pass.
    const has = (kind, line, code) =>
      assert.ok(
        findings(code, '--node').some((found) => found.finding === kind && found.line === line),
        kind,
      );
    const stopped = `\nrequire('net').createServer().listen(0, '127.0.0.1', () => {
    setImmediate(() => process.kill(process.pid, 'SIGKILL'));
  });`;
    has('starvation', 2, `${chain('process.nextTick', 500)} ${block(3)}`);
    has('rejection', 2, rejected);
    has('await', 3, waiter('() => {}'));
    has('alive', 2, stopped);
    has('rejection', 2, `\nsetTimeout(() => Promise.reject('nope'));`);
    assert.ok(!findings(EXITS, '--node').some(({ finding }) => finding === 'await'));
  },
);
