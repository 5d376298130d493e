// What `explore --node` says, and what it tells apart.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const { project, RUNNERS } = require('../probe/runners.js');
const { isAlive, parseLines, root, scratch } = require('../support/loopscope.js');
const { explore, finish, needsHolds, patiently } = require('./support.js');

const node = (source, ...more) => ['--node', ...more, '-e', `const fs = require('fs');\n${source}`];
const flat = (text) => text.replace(/\s+/g, ' ');

const STALE = `const fs = require('fs');
let config;
function load() { fs.readFile(__filename, function loaded() { config = 'ready'; }); }
load();
setTimeout(function use() { console.log(config); process.exitCode = config ? 0 : 1; }, 100);
`;

describe('explore --node', { ...needsHolds, concurrency: 3 }, () => {
  it('names what was slow and what swapped, and keeps both runs', () =>
    patiently(async () => {
      const cwd = scratch({ 'my app.js': STALE });
      const args = ['explore', '--node', '--max-runs=2', '-o', 'a.loop', 'my app.js'];
      const { status, stdout, stderr } = await finish(args, { cwd });
      assert.equal(status, 1);
      assert.equal(stderr.match(/many times, side effects and all/g).length, 1);
      assert.match(flat(stdout), /A race: .* Slow: fs\.readFile at my app\.js:3: /);
      assert.match(flat(stdout), /Async stack: fs\.readFile in load on line 3/);
      assert.match(flat(stdout), /Swapped: use \(.* before loaded \(/);
      const [, schedule] = /loopscope run --node --schedule (\S+) 'my app\.js'\n/.exec(stdout);

      const traceOf = async (...words) => (await finish(['trace', ...words], { cwd })).stdout;
      assert.match(await traceOf('a.loop'), /held: fs\.readFile.*exited with code 1/s);
      assert.match(await traceOf('a.pass.loop'), /\| ready\n.*exited with code 0/s);
      const events = parseLines(await traceOf('--json', '--schedule', schedule, 'my app.js'));
      const holds = events.filter(({ event }) => event === 'hold');
      assert.deepEqual(
        holds.map(({ stage, is, delay, line }) => [stage, is, delay, line]),
        ['begin', 'end'].map((stage) => [stage, 'work', 150, 3]),
      );
    }));

  it("finds the README's race, and none once it is mended", () =>
    patiently(async () => {
      const source = fs.readFileSync(path.join(root, 'docs', 'settings.test.js'), 'utf8');
      const cwd = scratch({ 'a.js': source, 'b.js': source.replace('await load', 'load') });
      const { by } = await explore(['--node', 'a.js'], { cwd, until: 'race' });
      assert.match(flat(by('race').account), /line 17 .* before getSettings .* line 8/);
      const { causes } = await explore(['--node', '--max-runs=4', 'b.js'], { cwd });
      assert.deepEqual(causes, ['baseline']);
    }));

  it("names the listeners of a child's events", () =>
    patiently(async () => {
      const source = `const child = require('child_process').spawn('sh', ['-c', 'echo; sleep 0.05']);
        child.stdout.on('data', () => console.log('data'));
        child.on('exit', function exited() { console.log('exit'); });`;
      const { by } = await explore(node(source), { until: 'race' });
      assert.match(flat(by('race').account), /Swapped: exited .* before the listener on line 3 /);
    }));

  const TIMEOUTS = {
    cleared: `const timer = setTimeout(() => process.exit(2), 120);
      fs.stat('.', () => clearTimeout(timer));`,
    'that loses a Promise.race': `const limit = new Promise((_, reject) => setTimeout(reject, 120));
      Promise.race([fs.promises.stat('.'), limit]).catch(() => process.exit(2));`,
    'of an AbortSignal': `AbortSignal.timeout(120).onabort = () => process.exit(2);
      fs.stat('.', () => {});`,
  };
  for (const [name, source] of Object.entries(TIMEOUTS)) {
    it(`tells apart a timeout: ${name}`, () =>
      patiently(async () => {
        const { causes, by } = await explore(node(source, '--max-runs=3'));
        assert.deepEqual(causes, ['baseline', 'timeout']);
        assert.match(flat(by('timeout').account), /Timed out: a timer of 120 ms on line 2/);
      }));
  }

  it('keeps its exit code through a Ctrl-C that comes as it ends', async () => {
    const watch = ({ child }) =>
      child.stderr.once('data', () => {
        while (isAlive(child.pid)) child.kill('SIGINT');
      });
    const { status } = await finish(['explore', '--json', ...node('')], { watch });
    assert.ok([0, 3].includes(status), `exit code ${status}`);
  });

  it('tells apart a failure that needs no hold', async () => {
    const source = `fs.stat('.', () => fs.appendFileSync('runs', 'x'));
      process.exitCode = fs.existsSync('runs') ? 1 : 0;`;
    const { status, causes, by } = await explore(node(source), { cwd: scratch() });
    assert.deepEqual([status, causes], [1, ['baseline', 'unheld']]);
    assert.equal(by('unheld').schedule, 'default');
  });

  it('names the hold even if the first run fails by itself', () =>
    patiently(async () => {
      const source = `let done = false;
        fs.stat('.', () => (done = fs.existsSync('runs')));
        setTimeout(() => (fs.writeFileSync('runs', ''), (process.exitCode = done ? 0 : 1)), 100);`;
      const args = node(source, '--max-runs=3', '--detail=tasks');
      const { causes, by } = await explore(args, { cwd: scratch() });
      assert.deepEqual([causes, by('baseline').code], [['baseline', 'race'], 0]);
      assert.match(flat(by('race').account), /5 of 5 replays.* also come by itself/);
    }));

  it('does not blame a hold for what its replays lack', async () => {
    const source = `fs.stat('.', () => {});
      fs.appendFileSync('runs', 'x');
      process.exitCode = fs.readFileSync('runs').length === 2 ? 1 : 0;`;
    const { causes } = await explore(node(source), { cwd: scratch() });
    assert.deepEqual(causes, ['baseline', 'unrepeated']);
  });

  it('takes no timer for a timeout that led to nothing', () =>
    patiently(async () => {
      const cwd = scratch({
        'node_modules/busy.js':
          'module.exports = () => setTimeout(() => setImmediate(() => {}), 80);',
      });
      const source = `const throttle = require('busy')(); let done = false;
        fs.stat('.', () => (done = true, clearTimeout(throttle)));
        setTimeout(() => (process.exitCode = done ? 0 : 1), 100);`;
      const { causes } = await explore(node(source, '--max-runs=2'), { cwd });
      assert.deepEqual(causes, ['baseline', 'race']);
    }));

  it('holds a repeat that has no rival, in case the clock is one', () =>
    patiently(async () => {
      const source = `(async () => {
        const look = () => fs.promises.stat('.');
        await look();
        const began = Date.now();
        await look();
        process.exitCode = Date.now() - began > 140 ? 1 : 0;
      })();`;
      assert.deepEqual((await explore(node(source))).causes, ['baseline', 'race']);
    }));

  it('lets messages on two ports pile up', () =>
    patiently(async () => {
      const source = `const { Worker, MessageChannel } = require('worker_threads');
        const { port1, port2 } = new MessageChannel();
        const worker = new Worker('./worker.js');
        worker.once('message', () => {
          worker.postMessage(port2, [port2]);
          worker.once('message', () => (console.log('done'), setImmediate(() => port1.close())));
        });
        port1.on('message', () => console.log('log'));`;
      const cwd = scratch({
        'worker.js': `const { parentPort } = require('worker_threads');
          parentPort.postMessage('up');
          parentPort.once('message', (port) => {
            port.postMessage('log');
            setTimeout(() => parentPort.postMessage('done'), 40);
          });`,
      });
      const { by } = await explore(node(source, '--detail=tasks'), { cwd, until: 'race' });
      assert.deepEqual([by('baseline').output, by('race').output], ['log\ndone\n', 'done\nlog\n']);
    }));

  it('reports a hang', () =>
    patiently(async () => {
      const source = `const bus = new (require('events'))();
        const alive = setInterval(() => {}, 1e6);
        fs.stat('.', () => bus.once('go', () => clearInterval(alive)));
        setTimeout(() => bus.emit('go'), 90);`;
      const { status, causes } = await explore(node(source, '--max-runs=2', '--slack=120'));
      assert.deepEqual([status, causes], [1, ['baseline', 'hang']]);
    }));

  it('passes over measured times, and numbers that change by themselves', async () => {
    const source = `const began = Date.now(); console.time('stat');
      fs.stat('.', () => {
        console.timeEnd('stat');
        console.log('took', Date.now() - began, 'ms at', new Date().toISOString(), 'in', process.pid);
      });`;
    const { status, causes, stderr } = await explore(node(source));
    assert.deepEqual([status, causes], [0, ['baseline']], stderr);
    assert.match(stderr, /change by themselves were not compared, as in: took/);
  });

  it('does not exit 0 for what it did not search', async () => {
    const cases = [
      [node(`fs.stat('.', () => {}); fs.stat('.', () => {});`, '--max-runs=2'), /still to try/],
      [node('setInterval(() => {}, 50)', '--max-time=1'), /under schedule default .* limit/],
      [
        node(`const seen = fs.watch('.', () => seen.close()); fs.writeFileSync('a', '');`),
        /fs\.watch .* cannot be held/,
      ],
      [['--node', '--', 'node', '-e', 'process.exit(4)'], /fails with no hold/],
      [
        node(`require('child_process').fork('none', { stdio: 'ignore' })`, '--max-processes=1'),
        /could not be traced/,
      ],
    ];
    for (const [args, reason] of cases) {
      const { status, stderr } = await explore(args, { cwd: scratch({ 'none.js': '' }) });
      assert.equal(status, 3, stderr);
      assert.match(stderr, /not finished: /);
      assert.match(stderr, reason);
    }
  });

  it('takes over a script with sockets from the built-in loop', () =>
    patiently(async () => {
      const source = `const net = require('net');
        const server = net.createServer((socket) => (socket.end(), server.close()))
          .listen(0, '127.0.0.1', () => {
          net.connect(server.address().port, '127.0.0.1', () => console.log('up')).resume();
          setTimeout(() => console.log('timer'), 100);
        });`;
      const { by, stderr } = await explore(['-e', source], { until: 'race' });
      assert.match(stderr, /uses sockets, so it is explored on Node/);
      assert.equal(by('race').output, 'timer\nup\n');
      const replay = await finish(['run', '--schedule', by('race').schedule, '-e', source]);
      assert.equal(replay.stdout, 'timer\nup\n');
    }));

  it('says so of a schedule that is malformed, or does not fit', async () => {
    const replay = (schedule) => finish(['run', '--node', '--schedule', schedule, '-e', '0']);
    assert.match((await replay('hold-00000000:5')).stderr, /never came to 'hold-00000000:5'/);
    const bad = ['late1:1', 'hold-12:5', 'hold-00000000:0', 'hold-00000000:5,', ''];
    for (const schedule of [...bad, 'hold-00000000:5,hold-00000000:6']) {
      const { status, stderr } = await replay(schedule);
      assert.equal(status, 2, schedule);
      assert.match(stderr, /a schedule for --node is/);
    }
  });
});

const FLAKY = `
describe('cache', () => {
  it('is warm', async () => {
    let warm = false;
    fs.stat('.', () => (warm = true));
    await new Promise((done) => setTimeout(done, 100));
    if (!warm) throw new Error('still cold');
  });
});`;
const STEADY = `
it('counts', () => fs.appendFileSync('counted', 'x'));`;

describe('a flaky test', { ...needsHolds, concurrency: 2 }, () => {
  for (const [name, runner] of Object.entries(RUNNERS)) {
    const isSlow = name === 'jest' || name === 'vitest';
    const skip = runner.skip || (isSlow && !process.env.ALL_POOLS && 'left to ./dev test-nodes');
    it(`is made to fail, with only its file run again: ${name}`, { skip }, () =>
      patiently(async () => {
        const lead = name === 'vitest' ? `import fs from 'fs';` : `const fs = require('fs');`;
        const tests = { flaky: lead + FLAKY, steady: lead + STEADY };
        const { cwd, files } = project(runner, tests);
        const command = [...runner.command(), ...(name === 'mocha' ? files : [])];
        const args = ['--node', '--detail=tasks', '--max-runs=3', '--', ...command];
        const { status, by, stderr } = await explore(args, { cwd, until: 'race' });
        assert.equal(status, 1, stderr);
        assert.deepEqual(by('race').failed, ['cache > is warm']);
        assert.match(flat(by('race').account), /still cold Slow: fs\.stat at flaky\.test\.m?js:5/);
        assert.equal(by('race').schedule.split('@')[1], files[0]);
        assert.equal(fs.readFileSync(path.join(cwd, 'counted'), 'utf8'), 'x');
      }),
    );
  }
});
