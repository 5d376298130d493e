// One recording for every process and worker thread of a command.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const { assertLaws } = require('../conformance/laws.js');
const {
  isAlive,
  loopscope,
  needsLinux,
  outputOf,
  parseLines,
  scratch,
} = require('../support/loopscope.js');
const { cleanEnv, nap, needsProbe } = require('./support.js');

const STALL = `setTimeout(function resize() {
  ${nap(250)}
}, 5);`;

/** Records `args` in a folder of `files`, and gives ways to ask about the recording. */
function record(files, ...args) {
  const options = { cwd: scratch(files), env: cleanEnv() };
  const made = loopscope(['record', '--node', '-o', 'run.loop', ...args], options);
  assert.equal(made.status, 0, made.stderr);
  const ask = (command, ...rest) => loopscope([command, 'run.loop', ...rest], options);
  const json = (...words) => parseLines(ask(...words, '--json').stdout);
  const rows = json('outline').filter(({ part }) => part === 'process');
  const row = (name) => rows.find((each) => each.name.includes(name));
  return { ask, cwd: options.cwd, json, made, row, rows };
}

describe('a runner with several files in one process', needsProbe, () => {
  const testsOf = (...names) =>
    ["const { test } = require('node:test');"]
      .concat(names.map((name) => `test('${name}', () => console.log('${name} ran'));`))
      .join('\n');
  const files = {
    'node_modules/runner/run.js': `for (const name of ['setup', ...process.argv.slice(2)])
      require(\`../../\${name}.js\`);`,
    'node_modules/runner/pool.js': `require('node:child_process').fork(__dirname + '/run.js');`,
    'setup.js': 'setImmediate(() => {});',
    'cart.js': testsOf('adds', 'removes'),
    'tax.js': testsOf('rounds'),
  };
  const run = (...names) => record(files, '--', 'node', 'node_modules/runner/run.js', ...names);
  const chosen = ({ json }, only) => json('outline', '--only', only)[0].name;

  it('has its tests chosen by their place', () => {
    const both = run('cart', 'tax');
    assert.equal(chosen(both, 'tax.js'), 'rounds');
    assert.equal(chosen(both, 'cart.js:3'), 'removes');
    assert.equal(chosen(both, 'cart.js#1'), 'adds');
    const { status, stderr } = both.ask('trace', '--only', 'cart.js');
    assert.match(stderr, /matches 2 parts.*\n.*`adds` at cart.js:2\n.*`removes` at cart.js:3\n$/);
    assert.equal(status, 2);
    assert.match(chosen(run('cart'), 'cart.js'), /^run\.js cart/);
  });

  it('is called by its command, and a worker of its pool by its file', () => {
    const picture = ({ ask, cwd }, only) => {
      assert.equal(ask('export', '--only', only, '-o', 'run.cast').status, 0);
      return fs.readFileSync(path.join(cwd, 'run.cast'), 'utf8');
    };
    assert.match(picture(run('tax'), 'p1'), /p1 run\.js/);
    const pool = record(files, '--', 'node', 'node_modules/runner/pool.js');
    assert.match(picture(pool, 'p2'), /p2 setup\.js/);
  });
});

describe('a whole command', needsProbe, () => {
  const files = {
    'a.js': `console.log('from a'); require('child_process').fork('b.js');`,
    'b.js': `const { Worker } = require('worker_threads');
      new Worker('./w.mjs').on('exit', () => (process.exitCode = 3));`,
    'w.mjs': `console.log('from w'); ${STALL}`,
    'node_modules/tool.js': `console.log('from the tool');`,
  };
  let run;
  const whole = () =>
    (run ??= record(files, '--', 'sh', '-c', 'node a.js; echo from sh; node node_modules/tool.js'));

  it('is outlined with who started whom, and how each ended', () => {
    assert.deepEqual(
      whole().rows.map(({ id, parent, place, status, traced }) => [
        id,
        parent,
        place,
        status,
        traced,
      ]),
      [
        ['p1', undefined, undefined, 0, false],
        ['p2', 'p1', undefined, 0, true],
        ['p3', 'p2', 'a.js:1', 3, true],
        ['p4', 'p3', 'b.js:2', 0, true],
        ['p5', 'p1', undefined, 0, false],
      ],
    );
    const worker = whole().row('worker w.mjs');
    assert.deepEqual([worker.pid, worker.thread], [whole().row('b.js').pid, 1]);
    assert.ok(worker.busy >= 100 && worker.busy <= worker.duration);
  });

  it('prints its first process, and names the others', () => {
    const { stdout, stderr } = whole().ask('trace', '--json');
    assertLaws(parseLines(stdout));
    assert.equal(outputOf(parseLines(stdout)), 'from a\n');
    assert.match(stderr, /this is p2 `node a\.js`; .* also ran in p3 `node b\.js`, p4 `worker/);
  });

  it('prints them all on one clock', () => {
    const events = whole().json('trace', '--only', 'all');
    assert.ok(events.every(({ time }, at) => !at || time >= events[at - 1].time));
    const of = (id) => events.filter(({ process }) => process === id);
    for (const id of ['p2', 'p3', 'p4']) assertLaws(of(id));
    assert.ok(of('p3').find(({ event }) => event === 'spawn').time < of('p4')[0].time);
    assert.equal(outputOf(of('terminal')), 'from a\nfrom w\nfrom sh\nfrom the tool\n');
  });

  it('has its findings in any of them', () => {
    const blocking = (...only) =>
      whole()
        .json('findings', ...only)
        .filter(({ title }) => /resize/.test(title))
        .map(({ finding, process }) => [finding, process]);
    assert.deepEqual(blocking(), [['blocking', 'p4']]);
    assert.deepEqual(blocking('--only', 'a.js'), []);
    assert.match(whole().ask('findings').stdout, /^Covered: 2 processes and 1 worker thread/m);
  });

  it('is narrowed by an id or some of a name, and says why not', () => {
    for (const only of ['p4', 'w.mjs', 'worker']) {
      assert.equal(outputOf(whole().json('trace', '--only', only)), 'from w\n');
    }
    assert.equal(whole().json('trace', '--only', 'node#2')[0].file, 'b.js');
    for (const [only, pattern] of [
      ['node', /matches 2 parts.*\n {2}p2 .*\n {2}p3 /],
      ['tool.js#2', /was not traced: it ran none of your code/],
      ['absent', /no process, test or request is called 'absent'/],
    ]) {
      const { status, stderr } = whole().ask('trace', '--only', only);
      assert.match(stderr, pattern);
      assert.equal(status, 2);
    }
  });

  it('is the same once copied, and says what a cut has taken', () => {
    const { ask, cwd } = whole();
    assert.equal(ask('record', '-o', 'copy.loop').status, 0);
    const bytes = fs.readFileSync(path.join(cwd, 'run.loop'));
    assert.ok(fs.readFileSync(path.join(cwd, 'copy.loop')).equals(bytes));
    fs.writeFileSync(path.join(cwd, 'cut.loop'), bytes.subarray(0, bytes.indexOf(files['b.js'])));
    const { status, stdout } = loopscope(['findings', 'cut.loop'], { cwd });
    assert.match(stdout.replace(/\s+/g, ' '), /p4 `worker w\.mjs`: not traced: the recording/);
    assert.equal(status, 3);
  });
});

describe('a process that cannot be traced whole', needsProbe, () => {
  const files = {
    'app.js': `const { execSync, fork, spawn } = require('child_process');
      const { Worker } = require('worker_threads');
      execSync('env -u NODE_OPTIONS node slow.js cleared; node --no-addons slow.js refused');
      execSync('node killed.js; true');
      fork('idle.js', ['ended']).on('message', function () { this.kill(); });
      const detached = fork('idle.js', ['detached'], { detached: true, stdio: 'ignore' });
      detached.on('message', () => (detached.disconnect(), detached.unref()));
      const worker = new Worker('./idle.js', { env: {}, execArgv: [] });
      worker.on('message', () => worker.terminate());
      spawn(process.execPath, ['last.js'], { env: {} });`,
    'slow.js': 'setTimeout(() => {}, 700);',
    'killed.js': `console.log('last words'); process.kill(process.pid, 'SIGKILL');`,
    'idle.js': `setTimeout(() => {}, 60_000);
      process.send ? process.send(1) : require('worker_threads').parentPort.postMessage(1);`,
    'last.js': 'console.log(Object.keys(process.env));',
  };

  it('is listed with the reason, and the others are whole', needsLinux, () => {
    const { ask, json, row } = record(files, 'app.js');
    assert.ok(isAlive(row('detached').pid));
    process.kill(row('detached').pid);
    for (const [name, traced, reason] of [
      ['cleared', false, /without the probe in its NODE_OPTIONS/],
      ['refused', false, /the probe does not load/],
      ['killed.js', true, /^it was killed$/],
      ['ended', true, /killed by SIGTERM/],
      ['detached', true, /it detached/],
      ['worker idle.js', true, /terminated/],
    ]) {
      assert.deepEqual([row(name).traced, row(name).status], [traced, 'unfinished'], name);
      assert.match(row(name).reason, reason);
      assert.match(ask('findings').stdout, new RegExp(`Not covered:[^]* ${row(name).id} `));
      if (traced) assertLaws(json('trace', '--only', row(name).id));
    }
    assert.equal(outputOf(json('trace', '--only', 'killed.js')), 'last words\n');
    assert.equal(outputOf(json('trace', '--only', 'last.js')), '[]\n');
    assert.deepEqual(
      json('findings').filter(({ finding }) => finding === 'alive'),
      [],
    );
  });

  it('is listed even if the command ends before it can say a word', needsLinux, () => {
    const { ask, row } = record(
      {
        'app.js': `const { spawn } = require('child_process');
          spawn(process.execPath, ['slow.js', 'detached'], { detached: true, stdio: 'ignore' }).unref();
          spawn(process.execPath, ['slow.js', 'left'], { stdio: 'ignore' }).unref();`,
        'slow.js': 'setTimeout(() => {}, 60_000);',
      },
      'app.js',
    );
    process.kill(row('detached').pid);
    for (const name of ['detached', 'left']) {
      assert.equal(row(name).status, 'unfinished');
      assert.match(ask('findings').stdout, new RegExp(`Not covered:[^]* ${row(name).id} `));
    }
  });

  it('has its own ending, even if it is the first', () => {
    const { json } = record(files, '--', 'sh', '-c', 'node killed.js; exit 5');
    assert.equal(json('trace').at(-1).code, 5);
    assert.equal(json('trace', '--only', 'killed.js').at(-1).reason, 'killed');
  });

  it('runs untraced past the limit of processes, or of events', () => {
    const busy = 'for (let i = 0; i < 2000; i++) setImmediate(() => i === 1999 && console.log(i));';
    const { json, made, rows } = record(
      { 'a.js': '', 'busy.js': busy },
      ...['--max-processes', '2', '--max-events', '1000'],
      ...['--', 'sh', '-c', 'node a.js; node busy.js; node busy.js; true'],
    );
    assert.deepEqual(
      rows.map(({ status, traced }) => [status, traced]),
      [false, true, true, false].map((traced) => [0, traced]),
    );
    assert.match(made.stderr, /p3 .*event limit: 1000 events.*\n.*p4 .*--max-processes/);
    assert.equal(outputOf(json('trace', '--only', 'terminal')), '1999\n1999\n');
  });
});

describe('a child that is not node', needsProbe, () => {
  it('has its output kept, and an empty environment left empty', () => {
    const { ask, json } = record(
      {
        'app.js': `const { spawn } = require('child_process');
          spawn('/usr/bin/env', { env: { ONLY: 1 }, stdio: 'inherit' });`,
      },
      'app.js',
    );
    assert.equal(outputOf(json('trace', '--only', 'terminal')), 'ONLY=1\n');
    assert.match(ask('trace').stderr, /other processes printed too; --only terminal/);
  });
});

it('a child that -e forks runs its own script', needsProbe, () => {
  const cwd = scratch({ 'child.js': `console.log('child');` });
  const source = `--globalThis.n; require('child_process').fork('child.js');`;
  const { status, stdout } = loopscope(['run', '--node', `--eval=${source}`], { cwd });
  assert.deepEqual([status, stdout], [0, 'child\n']);
});
