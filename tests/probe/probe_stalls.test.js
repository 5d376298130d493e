// `blocking` and `lag` on the real clock. A stall here uses so much processor time, or sleeps for so
// long, that a busy machine can neither hide it nor make one.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const {
  loopscope,
  needsLinux,
  parseLines,
  scratch,
  start,
  stateOf,
  waitFor,
} = require('../support/loopscope.js');
const { project, RUNNERS } = require('./runners.js');
const { cleanEnv, nap, needsProbe, traceNode, wait } = require('./support.js');

/** One line that computes for `ms` of processor time. */
const burn = (ms) =>
  `for (let end = process.cpuUsage().user + ${ms}e3; process.cpuUsage().user < end; ) for (let i = 0; i < 2e5; i++);`;
const spin = (ms) => `for (const end = Date.now() + ${ms}; Date.now() < end; );`;

/** The findings about time, each with all its `words`. */
function delaysIn(cwd, args) {
  const { status, stdout, stderr } = loopscope(['findings', '--json', '--node', ...args], {
    cwd,
    env: cleanEnv(),
  });
  assert.ok([0, 1, 3].includes(status), stderr);
  return parseLines(stdout)
    .filter(({ finding }) => ['blocking', 'lag', 'starvation'].includes(finding))
    .map((found) => ({ ...found, words: `${found.title}. ${found.explanation}` }));
}

const delays = (files, ...options) => delaysIn(scratch(files), [...options, Object.keys(files)[0]]);

/** The findings are these, each as [kind, "file:line", words]. */
function assertFound(found, ...expected) {
  assert.deepEqual(
    found.map(({ finding, file, line }) => [finding, `${file}:${line}`]),
    expected.map((each) => each.slice(0, 2)),
    found.map(({ words }) => words).join('\n'),
  );
  expected.forEach(([, , words], index) => assert.match(found[index].words, words));
}

/** A server with these handlers, by path, and `client` to run once it listens. */
const server = (handlers, client) => `const http = require('node:http');
  const handlers = ${handlers};
  const server = http.createServer(require('framework')(handlers)).listen(0, '127.0.0.1', async () => {
    const get = (path) => new Promise((resolve) => http.get(
      { host: '127.0.0.1', port: server.address().port, path, agent: false },
      (response) => response.resume().on('end', resolve)));
    ${client};
    server.close();
  });`;
const FRAMEWORK = {
  'node_modules/framework/index.js': `module.exports = (handlers) => async (request, response) =>
    response.end(await handlers[request.url]());`,
};

for (const detail of ['full', 'tasks']) {
  describe(`at --detail ${detail}`, needsProbe, () => {
    const at = (files, ...options) => delays(files, '--detail', detail, ...options);

    test('the function is named with its callers, and not the await before it', () => {
      const found = at({
        'a.js': `function checksum() {
            ${burn(300)}
          }
          function render() { checksum(); }
          (async function handle() {
            await require('node:timers/promises').setTimeout(5);
            render();
          })();`,
      });
      const words = /^checksum blocked.*called by render on line 4, and that by handle on line 7/;
      assertFound(found, ['blocking', 'a.js:2', words]);
    });

    test('a handler that only a framework calls, with its request and who waited', () => {
      const handlers = `{ '/ping': async () => { while (!global.done) await require('node:timers/promises').setTimeout(20); return ''; },
        '/report': function report() { ${nap(200)}; global.done = true; } }`;
      const found = at({
        'a.js': server(handlers, `await Promise.all([get('/ping'), get('/report')])`),
        ...FRAMEWORK,
      });
      assertFound(found, ['blocking', 'a.js:3', /^report blocked.*request GET \/ping had to wait/]);
      assert.equal(found[0].request, 'GET /report');
    });

    test('a callback that never returns', () => {
      const found = at({
        'a.js': `const { resize } = require('./b.js');
          setTimeout(function job() { resize(); });
          require('node:child_process').spawn('sh', ['-c', 'until [ -e in ]; do sleep 0.1; done; sleep 1; kill -9 $PPID']);`,
        'b.js': `exports.resize = function resize() {
            require('node:fs').writeFileSync('in', '');
            ${wait(Infinity)}
          };`,
      });
      assertFound(found, ['blocking', 'b.js:3', /^resize .* never returned.*by job at a.js:2/]);
    });

    test('many short callbacks are lag', () => {
      const found = at({
        'a.js': `function crunch() { ${nap(8)} }
          for (let i = 0; i < 50; i++) setTimeout(crunch, 1);
          setTimeout(function heartbeat() {}, 10);`,
      });
      assertFound(found, ['lag', 'a.js:2', /^heartbeat ran .* late, behind \d+ runs of crunch/]);
    });

    test('near miss: a healthy server under 50 requests at once', needsLinux, () => {
      const handlers = `{ '/': () => require('node:timers/promises').setTimeout(5, 'ok') }`;
      const client = `const beat = setInterval(() => {}, 5);
        await Promise.all(Array.from({ length: 50 }, () => get('/')));
        clearInterval(beat)`;
      assertFound(at({ 'a.js': server(handlers, client), ...FRAMEWORK }));
    });
  });
}

describe('blocking', needsProbe, () => {
  test('native calls are named, or placed just before the sample', () => {
    const found = delays({
      'a.js': `const { execSync } = require('node:child_process');
        const { pbkdf2Sync, randomFill } = require('node:crypto');
        function innocent() {}
        randomFill(new Float64Array(3e6), (_, numbers) => {
          setTimeout(function shell() { execSync('sleep 0.2'); });
          setTimeout(function hash() { pbkdf2Sync('a', 'b', 1e6, 32, 'sha256'); });
          setTimeout(function sleep() { ${nap(200)} });
          setTimeout(function sort() { numbers.sort();
            innocent(); });
        });`,
    });
    assertFound(
      found,
      ['blocking', 'a.js:5', /^shell .* went to child_process.execSync\(\)/],
      ['blocking', 'a.js:6', /^hash .* went to crypto.pbkdf2Sync\(\)/],
      ['blocking', 'a.js:7', /^sleep .* asleep, as in Atomics.wait/],
      ['blocking', 'a.js:9', /^sort .* a native call just before this point/],
    );
  });

  test("a package's function is put down to the line that called it", () => {
    const found = delays({
      'a.mjs': `import slow from 'slow';
        setTimeout(function save() {
          slow.digest();
        });`,
      'node_modules/slow/index.js': `function inner() { ${nap(150)} }
        exports.digest = function digest() { inner(); };`,
    });
    assertFound(found, [
      'blocking',
      'a.mjs:3',
      /^save .* to digest at node_modules\/slow\/index.js:2/,
    ]);
  });

  test('a listener that neither writes nor schedules is unfolded and named', () => {
    const { named, events } = traceNode({
      'a.js': `require('node:fs').createReadStream(__filename).on('data', function quiet() { ${nap(150)} });`,
    });
    assert.equal(named('quiet').internal, false);
    const sample = events.findLast(({ event, stack }) => event === 'sample' && stack.length > 0);
    assert.deepEqual(
      sample.stack.map(({ name, file, line }) => [name, file, line]),
      [['quiet', 'a.js', 1]],
    );
  });

  for (const [ending, start] of [
    ['worker.terminate()', ''],
    ['process.exit()', 'await 0;'],
  ]) {
    test(`a worker that is in an endless loop at ${ending}`, () => {
      const found = delays({
        'a.js': `const worker = new (require('node:worker_threads').Worker)('./b.js');
          worker.on('message', () => setTimeout(() => ${ending}));`,
        'b.js': `setTimeout(async function spin() { ${start}
          ${nap(600)} require('node:worker_threads').parentPort.postMessage('in'); for (;;); });`,
      });
      assertFound(found, ['blocking', 'b.js:2', /^spin blocked the loop and never returned/]);
    });
  }

  test("but not a pool's worker that sleeps until its next job", () => {
    const found = delays({
      'a.js': `const worker = new (require('node:worker_threads').Worker)('./b.js');
        worker.on('message', () => setTimeout(() => worker.terminate(), 700));`,
      'b.js': `require('pool');`,
      'node_modules/pool.js': `setImmediate(() => {
        require('node:worker_threads').parentPort.postMessage('in'); ${wait(Infinity)} });`,
    });
    assertFound(found);
  });

  test('a function at the top level of a file whose tests are all synchronous', () => {
    const found = delays({
      'a.js': `function prepare() { ${nap(400)} }
        prepare();
        require('node:test')('quick', () => {});`,
    });
    assertFound(found, ['blocking', 'a.js:1', /^prepare blocked/]);
  });

  test('a native call that never returns', async () => {
    const cwd = scratch({
      'a.js': `setTimeout(function shell() { require('node:child_process').execSync('touch in; sleep 99'); });`,
    });
    const run = start(['findings', '--node', 'a.js'], { cwd, env: cleanEnv() });
    await waitFor('the call', () => fs.existsSync(path.join(cwd, 'in')));
    await sleep(1000);
    run.child.kill('SIGINT');
    await run.ended;
    assert.match(run.stdout, /^a.js:1: blocking: shell blocked the loop and never returned/);
  });

  test("a package's own work counts if it makes a timer late, once the server listens", () => {
    const booting = (before, after) => ({
      'a.js': `const boot = require('boot');
        const beat = setInterval(() => {}, 1);
        boot(${before}, () => {
          const server = require('node:net').createServer().listen(0, '127.0.0.1', () =>
            boot(${after}, () => { server.close(); clearInterval(beat); }));
        });`,
      'node_modules/boot/index.js': `module.exports = (ms, done) => setImmediate(function compile() {
        ${nap('ms')} setTimeout(done, 5); });`,
    });
    assertFound(delays(booting(150, 0)));
    assertFound(delays(booting(0, 150)), ['blocking', 'a.js:5', /went to compile at node_mod/]);
  });

  test('a source map is followed', () => {
    const map = { version: 3, sources: ['a.ts'], sourcesContent: ['\n\n\nslow'], mappings: 'AAGA' };
    const found = delays({
      'a.js': `setTimeout(function slow() { ${nap(300)} });\n//# sourceMappingURL=a.js.map`,
      'a.js.map': JSON.stringify(map),
    });
    assertFound(found, ['blocking', 'a.ts:4', /^slow blocked/]);
  });

  test('in a worker thread and in a child process', () => {
    const found = delays({
      'a.js': `new (require('node:worker_threads').Worker)('./b.js');
        require('node:child_process').fork('c.js');`,
      'b.js': `setTimeout(function resize() { ${nap(150)} });`,
      'c.js': `setTimeout(function encode() { ${nap(150)} });`,
    });
    found.sort((one, other) => one.file.localeCompare(other.file));
    assertFound(found, ['blocking', 'b.js:1', /^resize/], ['blocking', 'c.js:1', /^encode/]);
  });

  test("loading a package is no finding, and a function of the user's is one wherever it runs", () => {
    const found = delays({
      'a.js': `setTimeout(function lazy() { require('slow'); require('./b.js'); }, 1);`,
      'b.js': `function index() { ${nap(150)} }\nindex();`,
      'node_modules/slow/index.js': nap(400),
    });
    assertFound(found, ['blocking', 'b.js:1', /^index blocked the loop for \d{2,3} ms.*loading/]);
    const files = { 'a.js': `setTimeout(() => require('slow'), 1);` };
    assertFound(delays({ ...files, 'node_modules/slow/index.js': nap(150) }));
  });

  for (const [name, runner] of Object.entries(RUNNERS)) {
    test(`a synchronous test under ${name}`, { skip: runner.skip }, () => {
      const { cwd, files } = project(runner, {
        a: `
          function tally() { ${nap(200)} }
          it('is quick', () => {});
          it('is slow', () => { tally(); });`,
      });
      const found = delaysIn(cwd, ['--detail', 'tasks', '--', ...runner.command(), ...files]);
      assertFound(found, ['blocking', `${files[0]}:2`, /^tally blocked/]);
      assert.equal(found[0].test, 'is slow');
    });
  }
});

describe('lag', needsProbe, () => {
  test('a request that came in behind a crowd', needsLinux, () => {
    const client = `function crunch() { ${nap(8)} }
      const reply = new Promise((resolve) => require('node:net').connect(server.address().port, '127.0.0.1', function () {
        this.on('close', resolve).resume().write('GET /ping HTTP/1.0\\r\\n\\r\\n');
        for (let i = 0; i < 40; i++) setImmediate(crunch);
      }));
      await reply`;
    const found = delays({ 'a.js': server(`{ '/ping': () => '' }`, client), ...FRAMEWORK });
    assertFound(found, ['lag', 'a.js:10', /^GET \/ping waited up to .* 40 runs of crunch/]);
  });
});

describe('near miss: time that is not the program’s own', needsProbe, () => {
  test('a busy machine', needsLinux, () => {
    // The script shares one core with six rivals, for half a second.
    const cwd = scratch({
      'a.js': `const { spawn } = require('node:child_process');
        const rivals = Array.from({ length: 6 }, () => spawn('sh', ['-c', 'echo; read go; while :; do :; done']));
        Promise.all(rivals.map(({ stdout }) => require('node:events').once(stdout, 'data'))).then(() => {
          for (const { stdin } of rivals) stdin.write('go\\n');
          setTimeout(function starved() { ${spin(150)} }, 1);
          for (let i = 0; i < 8; i++) setTimeout(function slice() { ${spin(30)} }, 1);
          setTimeout(function heartbeat() { for (const rival of rivals) rival.kill(); }, 10);
        });`,
    });
    const [, core] = /Cpus_allowed_list:\s*(\d+)/.exec(
      fs.readFileSync('/proc/self/status', 'utf8'),
    );
    assertFound(delaysIn(cwd, ['--', 'taskset', '-c', core, 'node', 'a.js']));
  });

  test('being stopped', () => {
    const found = delays({
      'a.js': `const waker = require('node:child_process').spawn('sh', ['-c', 'while sleep 0.4; do kill -CONT $PPID; done']);
        setTimeout(function stopped() { process.kill(process.pid, 'SIGSTOP'); waker.kill(); }, 1);`,
    });
    assertFound(found);
  });

  test("the probe's own work", needsLinux, () => {
    const deep = `(function down(n) { n ? down(n - 1) : clearImmediate(setImmediate(down)); })(60)`;
    assertFound(
      delays({ 'a.js': `setTimeout(() => { for (let i = 0; i < 1000; i++) ${deep}; });` }),
    );
  });
});

test('the watchdog sleeps while the loop does', needsProbe, () => {
  const { runs } = traceNode({
    'a.js': `const fs = require('node:fs');
      const wakes = () => fs.readdirSync('/proc/self/task').map((id) =>
        Number(/^voluntary_ctxt_switches:\\s*(\\d+)/m.exec(fs.readFileSync('/proc/self/task/' + id + '/status', 'utf8'))[1]));
      const before = wakes();
      setTimeout(() => console.log(Math.max(...wakes().map((count, i) => count - (before[i] ?? 0)))), 1000);`,
  });
  // Awake throughout, it would count 200.
  assert.ok(Number(runs.findLast(({ printed }) => printed).printed) < 100);
});

/** What a callback on the built-in loop loses, by reason, if loopscope is sent `signal` during it
 * and stands still for 400 ms once the script is in the kernel's `state`. */
async function lostOnBuiltin(signal, state, rest) {
  const cwd = scratch({
    'a.js': `const fs = require('node:fs');
      setTimeout(() => {
        fs.writeFileSync('pid.new', String(process.pid));
        fs.renameSync('pid.new', 'pid');
        while (!fs.existsSync('go'));
        ${rest}
      });`,
  });
  const options = ['--clock=real', '--detail=tasks', '--max-output=99'];
  const run = start(['trace', '--json', ...options, 'a.js'], { cwd });
  await waitFor('the callback', () => fs.existsSync(path.join(cwd, 'pid')));
  run.child.kill(signal);
  await waitFor('the stop', () => stateOf(run.child.pid) === 'T');
  fs.writeFileSync(path.join(cwd, 'go'), '');
  const pid = fs.readFileSync(path.join(cwd, 'pid'), 'utf8');
  await waitFor('the script', () => stateOf(pid) === state);
  await sleep(400);
  run.child.kill('SIGCONT');
  await run.ended;
  const lost = { machine: 0, tracing: 0 };
  for (const { event, reason, delay } of parseLines(run.stdout)) {
    if (event === 'lost') lost[reason] += delay;
  }
  return lost;
}

test('Ctrl-Z is time lost to the machine', async () => {
  assert.ok((await lostOnBuiltin('SIGTSTP', 'T', '')).machine > 300);
});

test('a wait for a full ring is time lost to tracing', async () => {
  const flood = `for (let i = 0; i < 18; i++) process.stdout.write('x'.repeat(1 << 20));`;
  assert.ok((await lostOnBuiltin('SIGSTOP', 'S', flood)).tracing > 200);
});
