'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { cases, loopscope, parseLines, scratch } = require('../support/loopscope');

const needsProbe = { skip: parseInt(process.versions.node) < 20 && '--node needs Node 20' };

function diff(args, options) {
  const result = loopscope(['diff', ...args], options);
  return { ...result, prose: result.stdout.replace(/\s+/g, ' ') };
}

const diffOf = (left, right, ...options) =>
  diff([...options, 'a.js', 'b/b.js'], { cwd: scratch({ 'a.js': left, 'b/b.js': right }) });

function assertSame({ status, stdout, stderr }) {
  assert.match(stdout, /^No difference/, stdout + stderr);
  assert.equal(status, 0);
}

test('two schedules of a race: side by side, with the reason for each', () => {
  const script = path.join(cases, 'races', 'timeout-vs-immediate.js');
  const cwd = scratch();
  const schedules = parseLines(loopscope(['explore', '--json', script]).stdout);
  schedules.forEach(({ schedule }, index) =>
    loopscope(['record', script, '--schedule', schedule, '-o', `${index}.loop`], { cwd }),
  );
  const { status, stdout, prose } = diff(['0.loop', '1.loop'], { cwd });
  assert.equal(status, 1);
  assert.match(
    stdout,
    /^> \(\) => log\('timeout'\) +\(\) => log\('immediate'\)\n> +\| timeout +\| immediate$/m,
  );
  assert.match(prose, /In 0\.loop: Timing: .* was due.* In 1\.loop: Timing: .* was not yet due/);
  const data = JSON.parse(diff(['--json', '0.loop', '1.loop'], { cwd }).stdout);
  assert.deepEqual(data.rows[0], { left: 'timeout:2', right: 'immediate:3', same: false });
  assertSame(diff(['0.loop', script], { cwd }));
});

test('ids, times, lines, paths and the pieces that a line is written in are no difference', () => {
  const program = (delay, print) => `setTimeout(function work() {
    ${print}
    console.log('took ' + (performance.now() + 0.25).toFixed(2) + ' ms', new Date(), __filename);
    throw new Error('the end');
  }, ${delay});`;
  const pieces = `process.stdout.write('on'); process.stdout.write('e\\n');`;
  const shifted = `clearTimeout(setTimeout(() => {}));\n\n${program(900, pieces)}`;
  assertSame(diffOf(program(5, `console.log('one');`), shifted));
});

test('a label such as "2 ms" is a difference', () => {
  const { status, prose } = diffOf(`console.log('2 ms')`, `console.log('1 ms')`);
  assert.equal(status, 1);
  assert.match(prose, /it is the output of the main script that differs/);
});

test('a callback that only one run has', () => {
  const timer = 'const id = setTimeout(function save() {}, 5);';
  const { prose } = diffOf(timer, `${timer} clearTimeout(id);`);
  assert.match(prose, /In b\/b\.js, save was cleared before it could run/);
  assert.match(prose, /The output is the same in both/);
});

test('endings and errors are compared', () => {
  assert.match(
    diffOf('', 'process.exitCode = 3').prose,
    /exited with code 0, .* exited with code 3/,
  );
  assert.match(diffOf('', 'null.x').prose, /failed with TypeError/);
});

test('a run that meets a limit is compared as far as it goes', () => {
  const endless = `setInterval(() => console.log('beat'), 5)`;
  const { status, prose } = diffOf(endless, endless, '--max-events', '500');
  assert.match(prose, /^No difference in the first \d+ callbacks and lines/);
  assert.equal(status, 3);
});

test('--against browser', () => {
  const code = `setTimeout(() => console.log('one'), 1); setTimeout(() => console.log('zero'), 0);`;
  const { status, prose } = diff(['-e', code, '--against', 'browser']);
  assert.equal(status, 1);
  assert.match(prose, /In the built-in loop: Guaranteed: timers with the same delay/);
  assertSame(diff([path.join(cases, 'basics', '5-promise-before-timer.js'), '--against=browser']));
});

test('--against node', needsProbe, () => {
  for (const name of [
    'async/two-workers',
    'phases/net-echo',
    'timers/delay-coercion',
    'errors/throw-in-timer',
  ]) {
    assertSame(diff([path.join(cases, `${name}.js`), '--against', 'node']));
  }
  assertSame(diff(['-e', 'null.x', '--against', 'node']));
  const engine = `console.log(typeof process.versions?.v8)`;
  assert.equal(diff(['-e', engine, '--against', 'node']).status, 1);
});

test('wrong usage', () => {
  const script = path.join(cases, 'basics', '1-sync-logs.js');
  assert.equal(diff([script]).status, 2);
  assert.equal(diff([script, script, '--against', 'node']).status, 2);
  assert.match(diff([script, 'missing.js']).stderr, /missing\.js/);
});

test("a host's function as a callback is no difference from Node", needsProbe, () => {
  const code = `setTimeout(console.log, 0, 'log');\nsetTimeout(function own() {}.bind(null), 30);`;
  for (const detail of ['full', 'tasks'])
    assertSame(diff(['-e', code, '--against', 'node', '--detail', detail]));
});

test('an error that the other run has later is not called absent', () => {
  const code = `Promise.reject(new Error('boom'));\nsetTimeout(() => console.log('t'));`;
  assert.match(diff(['-e', code, '--against', 'browser']).prose, /comes up only later/);
});

test("a name that only V8 infers, and a failed read's stack, are no difference", needsProbe, () => {
  const code = `const api = {};
    api.poll = function () { require('fs').promises.readFile('missing'); };
    setTimeout(api.poll);`;
  assertSame(diff(['-e', code, '--against', 'node']));
});

test('an error with no stack is compared by its message', () => {
  const failing = (limit, message) =>
    `Error.stackTraceLimit = ${limit};\nthrow Object.assign(new Error('${message}'), { code: 1 });`;
  const cwd = scratch({
    'stack.js': failing(9, 'a [b]'),
    'bare.js': failing(0, 'a [b]'),
    'other.js': failing(0, 'a [c]'),
  });
  assertSame(diff(['stack.js', 'bare.js'], { cwd }));
  assert.match(diff(['bare.js', 'other.js'], { cwd }).prose, /failed with Error: a \[b\],/);
});

test('the level of detail is no difference', () => {
  const cwd = scratch({ 'a.js': 'require("fs").readFile(__filename, () => console.log(1));' });
  loopscope(['record', 'a.js', '--detail', 'tasks', '-o', 'a.loop'], { cwd });
  assertSame(diff(['a.js', 'a.loop'], { cwd }));
});
