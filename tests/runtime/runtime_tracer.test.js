// What the tracer says of frames, jobs and errors, and how it lets a long computation go.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { assertLaws } = require('../conformance/laws');
const { loopscope, outputOf, parseLines, traceEvents } = require('../support/loopscope');

function trace(lines, ...args) {
  const events = traceEvents(['-e', lines.join('\n'), ...args]);
  assertLaws(events);
  return events;
}

const only = (events, ...types) => events.filter(({ event }) => types.includes(event));

/** Calls as "name(", returns as ")" and their reason, lines as numbers. */
function story(events) {
  const words = {
    call: ({ name, resumed }) => `${resumed ? '*' : ''}${name}(`,
    return: ({ reason }) => (reason === 'return' ? ')' : `)${reason}`),
    line: ({ line }) => line,
  };
  return only(events, 'call', 'return', 'line')
    .map((event) => words[event.event](event))
    .join(' ');
}

test('an API is one frame, with the callbacks that it runs inside it', () => {
  const events = trace([
    "process.on('ping', function heard() {",
    '  console.log({ a: [1] });',
    '});',
    "process.emit('ping');",
    "setTimeout(console.log, 0, 'direct');",
  ]);
  assert.match(
    story(events),
    /4 \S*emit\( heard\( 2 console\.log\( \) \) \) 5 setTimeout\( \) \) console\.log\( \)$/,
  );
});

test('a return says how the frame was left', () => {
  const events = trace([
    'function* gen() { yield; }',
    'async function fails() { await null; throw 1; }',
    'function throws() { throw 2; }',
    'try { throws(); } catch {}',
    'gen().next();',
    'fails().catch(String);',
  ]);
  assert.equal(
    story(events).replace(/ \d+/g, ''),
    '(script)( throws( )throw gen( )yield *gen( )yield fails( )await ) *fails( )throw',
  );
});

test('each turn of a for loop visits its head once', () => {
  assert.equal(
    story(trace(['for (let i = 0; i < 2; i++) {', '  i;', '}'])),
    '(script)( 1 1 2 1 2 1 )',
  );
});

for (const detail of ['full', 'tasks']) {
  test(`at --detail ${detail}, a job is described when it is queued`, () => {
    const events = trace(
      [
        'let settle; const later = new Promise((resolve) => (settle = resolve));',
        'setImmediate(() => later.then(function reacts() {}));',
        'setTimeout(settle, 50);',
        '(async function waits() { await null; })();',
        'Promise.reject().catch(function recovers() {});',
        'Promise.resolve({ then() {} });',
        'Promise.all([later]);',
      ],
      '--detail',
      detail,
    );
    const jobs = only(events, 'enqueue').filter(({ queue }) => queue === 'microtask');
    assert.deepEqual(
      jobs.map(({ kind, name, line, subscriber, reason }) => [
        kind,
        name,
        line,
        subscriber,
        reason,
      ]),
      [
        ['await', 'waits', 4, 0, 'return'],
        ['promise', 'recovers', 5, 0, 'rejection'],
        ['thenable', undefined, 6, 0, undefined],
        ['promise', undefined, 7, 0, 'return'],
        ['promise', 'reacts', 2, 1, 'return'],
      ],
    );
  });

  test(`at --detail ${detail}, only a task that enters the user's code gets a name event`, () => {
    const events = trace(['setTimeout(String);', 'setTimeout(() => {});'], '--detail', detail);
    assert.deepEqual(
      only(events, 'name').map(({ task, line }) => [task, line]),
      [[2, 2]],
    );
  });
}

test('an await of a pending promise is credited to the task that reached it', () => {
  const events = trace([
    'const sleep = () => new Promise((resolve) => setTimeout(resolve, 5));',
    'setImmediate(async function plain() { await sleep(); });',
    'setImmediate(() => (async function* generates() { await sleep(); })().next());',
  ]);
  const awaits = events.filter(({ kind }) => kind === 'await');
  assert.deepEqual(
    awaits.map(({ name, line, subscriber }) => [name, line, subscriber]),
    [
      ['plain', 2, 1],
      ['generates', 3, 2],
    ],
  );
});

test('a long callback is let go, and the next is watched again', () => {
  const events = trace([
    '(async function waits() { await null; console.log("resumed"); })();',
    'function spin() { for (let i = 0; i < 1e6; i++); }',
    'spin();',
    'console.log("unseen");',
  ]);
  assert.equal(only(events, 'skip').length, 1);
  assert.ok(only(events, 'line').length <= 10_001);
  assert.equal(outputOf(events), 'unseen\nresumed\n');
  assert.match(story(events), / 2 \) \) \*waits\( 1 console\.log\( \) \)$/);
  const suspended = events.find(({ reason }) => reason === 'await');
  assert.equal(events.find(({ resumed }) => resumed).frame, suspended.frame);
});

test('a function too long for breakpoints is traced as a short one is', () => {
  const padded = (count) =>
    trace([
      'async function long(never) {',
      '  for (const each of [1, 2].values())',
      '    console.log(await each, each > 1 ? await null : 0);',
      '  try { await Promise.reject(); } catch { never = 0; }',
      '  for (let i = 0; i < 11000; i++);',
      '  await null;',
      '  if (!never) return;',
      'never++; '.repeat(count),
      '}',
      'long();',
    ])
      .filter(({ event }) => !['source', 'clock'].includes(event))
      // On a slow machine the loop of line 5 is a long computation, which moves the clock.
      .map((event) => ({ ...event, time: 0 }));
  assert.deepEqual(padded(2000), padded(1));
});

test('printing a large object does not cost the rest of the callback', () => {
  const events = trace([
    'console.log(JSON.parse(`[${"{\\"a\\":[1]},".repeat(500)}0]`));',
    'console.log(2);',
  ]);
  assert.equal(story(events), '(script)( 1 console.log( ) 2 console.log( ) )');
});

test('an uncaught error has the site of its throw, and no output repeats it', () => {
  const events = trace([
    'const error = new Error("boom");',
    'setTimeout(function late() {',
    '  throw error;',
    '});',
  ]);
  const [{ line, column, text, reason }] = only(events, 'error');
  assert.deepEqual([line, column, reason], [3, 3, 'throw']);
  assert.match(text, /^\[eval\]:3\n {2}throw error;\n {2}\^\n\nError: boom\n {4}at .*\[eval\]:1:/);
  assert.equal(only(events, 'output').length, 0);
});

test('a rejection with no Error has the site of the rejecting', () => {
  const events = trace(['process.on("unhandledRejection", () => {});', 'Promise.reject(5);']);
  assert.deepEqual(
    only(events, 'error').map(({ line, reason, caught }) => [line, reason, caught]),
    [[2, 'rejection', true]],
  );
});

test('a schedule pins Math.random and Date', () => {
  const script = ['-e', 'console.log(Math.random(), Date.now())'];
  const [{ schedule }] = parseLines(loopscope(['explore', '--json', '-e', '1']).stdout);
  const twice = (...args) => new Set([1, 2].map(() => outputOf(traceEvents([...script, ...args]))));
  assert.equal(twice('--schedule', schedule).size, 1);
  assert.equal(twice().size, 2);
});

test('the stack of an overflow is cut to ten frames', () => {
  const [{ text }] = only(trace(['(function dive() { dive(); })();']), 'error');
  assert.match(text, /\nRangeError: .*\n( {4}at dive .*\n){10}$/);
});

test('a promise job says which method subscribed it, and on which line', () => {
  const events = trace([
    'const later = new Promise((resolve) => setTimeout(resolve));',
    'Promise.reject().catch(() => {});',
    'Promise.race([1]);',
    'later.catch(() => {});',
    'Promise.all((function* () {',
    '  yield later.then(() => {}); })());',
    'Promise.resolve().then(() => later);',
    'later.finally(() => {});',
  ]);
  const jobs = events.filter(({ kind }) => kind === 'promise');
  assert.equal(
    jobs.map(({ api, line }) => `${api}:${line}`).join(' '),
    'catch:2 Promise.race:3 then:7 catch:4 then:6 finally:8 resolve:7 Promise.all:5 finally:8 resolve:8',
  );
});

test('a bound function waits under the name that it runs under', () => {
  const events = trace(['function tick() {}', 'setTimeout(tick.bind(null).bind(null));']);
  assert.equal(only(events, 'wait')[0].name, 'tick');
});

test('an error that passes through finally is placed where it was thrown', () => {
  const lines = ['try {', 'throw new Error();', '} finally {', 'Math.abs(1);', '}'];
  assert.equal(only(trace(lines), 'error')[0].line, 2);
});

test("a class's fields and static blocks are called by name", () => {
  const events = trace(['class A { items = []; static {} }', 'new A();', '(x => x)();']);
  assert.deepEqual(
    only(events, 'call').map(({ name }) => name),
    ['(script)', 'static block', 'initializer of items', ''],
  );
});
