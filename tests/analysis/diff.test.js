'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cases, loopscope, parseLines, root, scratch } = require('../support/loopscope');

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
    'sockets/idle-and-unref',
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

test('the brackets of [eval] are not taken for those of an error', () => {
  const { prose } = diff(['-e', 'document.title', '--against', 'browser']);
  assert.match(prose, /failed with \[eval\]:1/);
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

/** Records a script under Node as fast.loop, and with SLOW set as slow.loop. */
function recordBoth(source, command = ['a.js']) {
  const cwd = scratch({ 'a.js': source });
  for (const [name, SLOW] of Object.entries({ fast: '', slow: '1' })) {
    const env = { ...process.env, SLOW, NODE_TEST_CONTEXT: undefined };
    loopscope(['record', '-o', `${name}.loop`, '--node', ...command], { cwd, env });
  }
  return (...args) => diff(args, { cwd });
}

test('two callbacks with one label are told apart', needsProbe, () => {
  const source = `const order = [];
    const later = (name, ms) => setTimeout(() => order.push(name), ms);
    later('save', process.env.SLOW ? 400 : 5);
    later('load', 30);`;
  const { status, stdout, prose } = recordBoth(source)('fast.loop', 'slow.loop');
  assert.match(stdout, /^> .*\b5\b.* {2}.*\b30\b.*\n> .*\b30\b.* {2}.*\b400\b/m);
  assert.match(prose, /in opposite orders/);
  assert.equal(status, 1);
});

test('so they are in an edited script, and on another host', () => {
  const script = (save) => `const later = (ms) => setTimeout(() => {}, ms);
    later(${save});
    later(0);`;
  assert.match(diffOf(script(0), `\n${script(60)}`).prose, /opposite orders/);
  assert.match(diff(['-e', script(1), '--against=browser']).prose, /opposite orders/);
  const lines = ['setTimeout(() => {}, 9);', 'setTimeout(() => {}, 30);'];
  assertSame(diffOf(lines.join('\n'), lines.reverse().join('\n')));
});

test('a file callback that prints nothing is compared', needsProbe, () => {
  // The read is of a pipe, which gives nothing until the timer has run.
  const source = `const fs = require('node:fs');
    const { SLOW } = process.env;
    require('node:child_process').execSync('rm -f pipe; mkfifo pipe');
    const pipe = fs.openSync('pipe', 'r+');
    if (!SLOW) fs.writeSync(pipe, 'x');
    fs.read(pipe, () => {});
    setTimeout(() => fs.writeSync(pipe, 'x'), SLOW ? 1 : 1500);`;
  const { rows, reason } = JSON.parse(
    recordBoth(source)('--json', 'fast.loop', 'slow.loop').stdout,
  );
  assert.deepEqual(rows.slice(0, 2), [
    { left: 'fs.read:6', right: 'timeout:7', same: false },
    { left: 'timeout:7', right: 'fs.read:6', same: false },
  ]);
  assert.match(reason[1], /in opposite orders/);
});

test('a passing and a failing run lead with the pair that swapped', needsProbe, () => {
  const race = fs.readFileSync(path.join(root, 'tests/explore/latent/graceful-stop.js'), 'utf8');
  // The only thread of the pool is kept busy until the server has been told to stop.
  const source = `${race
    .replace('sleep(60)', 'sleep(process.env.SLOW ? 1 : 1500)')
    .replace('server.close())', '(server.close(), fs.writeSync(pipe, "x")))')}
    require('node:child_process').execSync('rm -f pipe; mkfifo pipe');
    const pipe = fs.openSync('pipe', 'r+');
    if (process.env.SLOW) fs.read(pipe, () => {});`;
  const command = ['--', 'env', 'UV_THREADPOOL_SIZE=1', 'UV_USE_IO_URING=0', 'node', 'a.js'];
  const ask = recordBoth(source, command);
  const { prose } = ask('fast.loop', 'slow.loop');
  assert.match(
    prose,
    /^Two callbacks swapped: in slow\.loop, which failed, timeout .*35 ran before /,
  );
  assert.doesNotMatch(prose, /Guaranteed/);
  const { swap } = JSON.parse(ask('--json', 'slow.loop', 'fast.loop').stdout);
  assert.deepEqual(
    [swap.failed, swap.late.kind, swap.late.line, swap.early.kind, swap.early.line],
    ['left', 'fs', 9, 'timeout', 35],
  );
  assert.ok(swap.late.left.time > swap.early.left.time);
  assert.ok(swap.late.right.time < swap.early.right.time);
});

test('a callback that the failing run never came to, after a harmless swap', () => {
  const script = (a, ready) => `setTimeout(function a() {}, ${a});
    setTimeout(function b() {}, 20);
    let config;
    setTimeout(function load() { config = {}; }, ${ready});
    setTimeout(function use() { config.port; }, 100);`;
  const { prose } = diffOf(script(10, 90), script(30, 200));
  assert.match(prose, /^Two callbacks swapped: in b\/b\.js, which failed, b ran before a\./);
  assert.match(prose, /Later swaps in b\/b\.js: use ran before load, which never ran/);
  assert.match(
    diffOf(script(10, 90), script(10, 200)).prose,
    /load is a timer .* It ran at \d+ ms in a\.js, and was still waiting at the end of b\/b\.js/,
  );
});

test('two jobs of one function keep their names when they swap', needsProbe, () => {
  const source = `const opens = [];
    let last;
    async function work(name) { await new Promise((open) => opens.push(open)); last = name; }
    work('a');
    work('b');
    for (const open of process.env.SLOW ? opens.reverse() : opens) open();
    process.on('exit', () => (process.exitCode = Number(last === 'a')));`;
  const { prose } = recordBoth(source)('fast.loop', 'slow.loop');
  const [, early, late] = /which failed, (.*?) ran before (.*?)\. /.exec(prose);
  assert.notEqual(early, late);
  assert.ok(prose.includes(`fast.loop ran ${late}, and slow.loop ran ${early}.`), prose);
  assert.match(prose, /called on line 4,.*called on line 5,/);
});
