'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cases, loopscope, parseLines, scratch, start, waitFor } = require('../support/loopscope');

function explore(...args) {
  const { status, stdout, stderr } = loopscope(['explore', '--json', ...args]);
  const found = parseLines(stdout);
  const outputs = found.map(({ output }) => output.trimEnd().replaceAll('\n', ' ')).sort();
  return { status, stderr, found, outputs, runs: Number(/in (\d+) run/.exec(stderr)?.[1]) };
}

function scripts(group) {
  const names = fs.readdirSync(path.join(cases, group)).filter((name) => name.endsWith('.js'));
  assert.notEqual(names.length, 0);
  return names.map((name) => path.join(cases, group, name));
}

/** Source with `log(text)`, which gives a callback that prints the text. */
function program(body) {
  const prelude = `const fs = require('fs'); const log = (text) => () => console.log(text);`;
  return ['-e', `${prelude}\n${body}`];
}

const RACE = program(`setTimeout(log('timeout'), 0); setImmediate(log('immediate'));`);

for (const script of scripts('races')) {
  test(`finds just the orders that Node gave for ${path.basename(script)}, and replays them`, () => {
    const real = [1, 2].map((n) => fs.readFileSync(script.replace(/js$/, `out.${n}`), 'utf8'));
    const { status, found, stderr } = explore(script);
    assert.equal(status, 1);
    assert.match(stderr, /; finished: /);
    assert.deepEqual(found.map(({ output }) => output).sort(), real.sort());
    for (const { output, schedule } of found) {
      assert.equal(loopscope(['run', script, '--schedule', schedule]).stdout, output);
    }
  });
}

test('finds one output, in few runs, for programs with no race', () => {
  const usesNoTimer = (script) => !/setTimeout|setInterval/.test(fs.readFileSync(script, 'utf8'));
  const timerless = [...scripts('microtasks'), ...scripts('async')].filter(usesNoTimer);
  for (const script of [...scripts('basics'), ...timerless]) {
    const { status, found, runs } = explore(script);
    const real = fs.readFileSync(script.replace(/js$/, 'out'), 'utf8');
    assert.deepEqual(found, [{ output: real, schedule: 'default', code: 0 }], script);
    assert.equal(status, 0, script);
    assert.ok(runs <= 5, `${script} took ${runs} runs`);
  }
});

const ORDERS = {
  'from an I/O callback the immediate always wins': [
    `fs.stat('.', () => { setTimeout(log('timeout'), 0); setImmediate(log('immediate')); });`,
    ['immediate timeout'],
  ],
  'timers of one delay keep their order': [
    `for (const name of 'abc') setTimeout(log(name), 5);`,
    ['a b c'],
  ],
  'timers of one delay can fall in different turns': [
    `setTimeout(() => setImmediate(log('immediate')), 30); setTimeout(log('b'), 30);`,
    ['b immediate', 'immediate b'],
  ],
  'a slow first output holds a later timer up': [
    `setTimeout(log('20'), 20); console.log('hi'); setTimeout(log('5'), 5);`,
    ['hi 20 5', 'hi 5 20'],
  ],
  'a timer can be cleared in time, or not': [
    `const timer = setTimeout(log('fired'), 2); setImmediate(() => clearTimeout(timer));`,
    ['', 'fired'],
  ],
  "an unref'd timer races the end": [
    `setTimeout(log('fired'), 2).unref(); setImmediate(() => {});`,
    ['', 'fired'],
  ],
  'a read races the callbacks that a timer sets off': [
    `setTimeout(() => { setTimeout(() => setImmediate(log('b')), 3); console.log('a'); }, 0);
    fs.readFile(${JSON.stringify(__filename)}, log('read'));`,
    ['a b read', 'a read b', 'read a b'],
  ],
  'three requests finish in any order': [
    `for (const name of 'abc') fs.stat('.', log(name));`,
    ['a b c', 'a c b', 'b a c', 'b c a', 'c a b', 'c b a'],
  ],
};
for (const [name, [body, outputs]] of Object.entries(ORDERS)) {
  test(name, () => {
    assert.deepEqual(explore('--max-runs', '80', ...program(body)).outputs, outputs);
  });
}

test('a file result can be late by the slack, and no more', () => {
  const source = program(`fs.stat('.', log('stat')); setTimeout(log('timer'), 400);`);
  const tight = explore(...source);
  assert.deepEqual([tight.status, tight.outputs], [0, ['stat timer']]);
  const { found, outputs } = explore('--slack', '450', ...source);
  assert.deepEqual(outputs, ['stat timer', 'timer stat']);
  assert.equal(found[1].schedule, 'stall1:450');
  assert.equal(loopscope(['run', '--schedule', 'stall1:450', ...source]).stdout, 'timer\nstat\n');
});

test('a late request may have done its work, or not', () => {
  const dir = JSON.stringify(path.join(scratch(), 'made'));
  const { outputs } = explore(
    ...program(`process.on('exit', () => fs.rmdirSync(${dir}));
      fs.mkdir(${dir}, log('callback'));
      setTimeout(() => console.log(fs.existsSync(${dir})), 50);`),
  );
  assert.deepEqual(outputs, ['callback true', 'false callback', 'true callback']);
});

test('a request that is held as the script exits is still carried out', () => {
  const cwd = scratch();
  const source = program(`fs.mkdir('made', log('callback')); setTimeout(process.exit, 50);`);
  for (const schedule of ['stall1:150', 'lag1:150']) {
    const { status, stdout } = loopscope(['run', '--schedule', schedule, ...source], { cwd });
    assert.deepEqual([status, stdout], [0, '']);
    fs.rmdirSync(path.join(cwd, 'made'));
  }
});

for (const name of ['audit-log-test', 'report-export', 'settings-save']) {
  test(`the file race of ${name} is found, and its twin has none`, () => {
    const [race, twin] = ['', '.fixed'].map((end) =>
      path.join(__dirname, 'latent', `${name}${end}.js`),
    );
    const codes = (script) => explore('--max-runs', '60', script).found.map(({ code }) => code);
    assert.ok(codes(race).includes(1));
    assert.deepEqual(codes(twin), [0]);
  });
}

test("a browser's frame races a short timer", () => {
  const source = `requestAnimationFrame(() => console.log('frame'));
    setTimeout(() => console.log('timer'), 5);`;
  assert.deepEqual(explore('--browser', '-e', source).outputs, ['frame timer', 'timer frame']);
});

test('an exit code that differs is another output', () => {
  const { found } = explore('-e', `setTimeout(process.exit, 0, 4); setImmediate(process.exit, 5)`);
  assert.deepEqual(
    found.map(({ code }) => code),
    [4, 5],
  );
});

test('the text names the choice, the schedule and the slack', () => {
  const { status, stdout } = loopscope(['explore', ...RACE]);
  assert.equal(status, 1);
  assert.match(stdout, /Output 2, with --schedule startup1:1\n +main script: the loop starts/);
  assert.match(stdout, /\n {2}> immediate\n {4}timeout\n/);
  assert.match(stdout, /2 outputs in \d+ runs; finished.*Slack: up to 3 departures/s);
});

test('a long output is shown from where it differs, and safely', () => {
  const source = `for (let i = 0; i < 99; i++) console.log('\\x1b[2J', i);\n${RACE[1]}`;
  const { stdout } = loopscope(['explore', '-e', source]);
  assert.match(stdout, /\(as output 1 up to line 97\)\n.* 97\n.* 98\n {2}> immediate\n/);
  assert.ok(!stdout.includes('\x1b'));
});

test('Date and Math.random are the same in every run', () => {
  const { status, runs } = explore(
    ...program(`console.log(Date.now(), Math.random());
      setTimeout(() => {}, 0); setImmediate(() => {});`),
  );
  assert.equal(status, 0);
  assert.ok(runs > 1);
});

test('does not blame timing for what the script changes itself', () => {
  const file = path.join(scratch({ count: '' }), 'count');
  const { status, found, stderr } = explore(
    ...program(`fs.appendFileSync(${JSON.stringify(file)}, 'x');
      console.log(fs.readFileSync(${JSON.stringify(file)}, 'utf8'));
      setTimeout(() => {}, 0); setImmediate(() => {});`),
  );
  assert.equal(status, 1);
  assert.deepEqual(
    found.map(({ schedule }) => schedule),
    ['default', 'default'],
  );
  assert.match(stderr, /not finished: .* depends on something else/);
});

test('a run that strays from its schedule is no other output', () => {
  const file = JSON.stringify(path.join(scratch(), 'seen'));
  const { status, stderr } = explore(
    ...program(`if (!fs.existsSync(${file})) { fs.stat('.', () => {}); fs.stat('.', () => {}); }
      fs.writeFileSync(${file}, '');`),
  );
  assert.equal(status, 3);
  assert.match(stderr, /1 output .* its timing varied by itself/);
});

const WIDE = program(`for (let i = 0; i < 40; i++) fs.stat('.', () => {});`);

test('says so when it runs out of runs', () => {
  const { status, runs, stderr } = explore('--max-runs', '3', ...WIDE);
  assert.deepEqual([status, runs], [3, 3]);
  assert.match(stderr, /not finished: --max-runs/);
});

test('Ctrl-C keeps what was found', async () => {
  const started = start(['explore', '--max-runs', '1000000', ...WIDE]);
  await waitFor('the first output', () => started.stdout.includes('Output 1'));
  started.child.kill('SIGINT');
  assert.equal((await started.ended).status, 3);
  assert.match(started.stdout, /1 output in \d+ runs?; not finished: stopped/);
});

test('an endless script stops at the limit', () => {
  const { status, stderr } = explore('--max-events', '500', '-e', 'setInterval(() => {}, 1)');
  assert.equal(status, 3);
  assert.match(stderr, /not finished: under schedule default .*limit/);
});

test('refuses what cannot be explored or replayed', () => {
  const refusals = [
    [['explore', '-e', 'let let'], /\[eval\]:1:/],
    [['explore', 'missing.js'], /missing\.js/],
    [['explore', '--builtin', '-e', 'require("http")'], /--node/],
    [['trace', '--schedule', 'soon', ...RACE], /'soon' names no choice/],
  ];
  for (const [args, message] of refusals) {
    const { status, stdout, stderr } = loopscope(args);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, message);
  }
});

test('says so when a schedule is for another script', () => {
  const { stderr } = loopscope(['run', '--schedule', 'late1:1', ...RACE]);
  assert.match(stderr, /does not fit this script/);
});
