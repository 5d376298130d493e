// Prints each figure of docs/performance.md beside its baseline. Arguments choose benchmarks by name.
'use strict';

const { execFileSync, spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { binary, cases, scratch, waitFor } = require('../support/loopscope');

// It slows Node's start, which would flatter every ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

const awaits = (count) =>
  `async function main() {\n  for (let i = 0; i < ${count}; i++) {\n    await i;\n  }\n}\nmain();\n`;
const timers = (count) =>
  `for (let i = 0; i < ${count}; i++) setTimeout(() => {}, 1000 + (i % 997));`;
const microtasks = (count) => `for (let i = 0; i < ${count}; i++) queueMicrotask(() => {});`;
const chains = (count, [first, second]) =>
  `const chain = (left, ms, word) => left ? setTimeout(chain, ms, left - 1, ms, word) : console.log(word);
  chain(${count}, ${first}, 'A'); chain(${count}, ${second}, 'B');`;
const promises = (count) =>
  `const all = []; for (let i = 0; i < ${count}; i++) all.push(new Promise(() => {}));
  for (let i = 0; i < 1000; i++) setTimeout(() => all[i].then(() => {}), 1);`;
const each = (count, text, joint = '\n') =>
  Array.from({ length: count }, (_, n) => text(n)).join(joint);
const declare = (n) => `function f${n}() { return ${n} }`;
/** Ways to have this many functions in a file. */
const FUNCTIONS = {
  declared: (count) => `${each(count, declare)}\nconsole.log(f0());`,
  called: (count) => each(count, (n) => `${declare(n)}\nf${n}();`),
  nested: (count) =>
    `(() => {${each(count, (n) => `const f${n} = () => () => 1;\nf${n}()();`)}})()`,
  methods: (count) =>
    `const a = new (class {${each(count, (n) => `m${n}() { return this }`)}})();
    ${each(count, (n) => `a.m${n}();`)}`,
  minified: (count) => each(count, (n) => `function f${n}(){return ${n}}f${n}();`, ''),
};
const cwd = scratch({
  'debounce.js': `const { debounce } = require('./lodash.js');
const save = debounce(() => console.log('saved'), 20);
save();
save();`,
  'awaits.js': awaits(300_000),
  'endless.js': awaits(Infinity),
  'serves.js': `const http = require('http');
const agent = new http.Agent({ keepAlive: true });
const server = http.createServer(async function serve(request, response) {
  console.log(await request.url);
  setImmediate(() => response.end('ok'));
});
let sent = 0;
function ask() {
  const target = { host: '127.0.0.1', port: server.address().port, path: '/' + sent++, agent };
  http.get(target, (response) => response.resume().on('end', ask));
}
server.listen(0, '127.0.0.1', () => { for (let i = 0; i < 10; i++) ask(); });`,
  'compute.js':
    'let sum = 0;\nfor (let i = 0; i < 1e9; i++) sum = (sum + i) | 0;\nconsole.log(sum);',
});

function helper(name, ...args) {
  const program = path.join(path.dirname(binary), 'tests', 'bench', `bench_${name}`);
  return JSON.parse(execFileSync(program, args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] }));
}

/** The run with the median time, among `rounds`, of each command. They take turns. */
function measure(rounds, ...commands) {
  const runs = commands.map(() => []);
  for (let round = 0; round < rounds; round++) {
    commands.forEach((command, index) => runs[index].push(helper('measure', ...command)));
  }
  if (runs.flat().some((run) => run.status !== 0))
    throw new Error(`failed: ${commands.join('; ')}`);
  return runs.map((list) => list.sort((a, b) => a.ms - b.ms)[rounds >> 1]);
}

const round = (number) =>
  Number(number.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 4 });

function report(what, ours, baseline, unit, { atMost, atLeast }) {
  const ratio = ours / baseline;
  const met = atMost ? ratio <= atMost : ratio >= atLeast;
  const target = atMost ? `at most ${round(atMost)}` : `at least ${atLeast}`;
  console.log(
    `${what.padEnd(58)}${`${round(ours)} ${unit}`.padStart(12)}${`${round(baseline)} ${unit}`.padStart(12)}` +
      `${round(ratio).padStart(8)}x  ${target.padEnd(14)}${met ? 'met' : 'MISSED'}`,
  );
}

/** A recording of about this many events. */
function recordingOf(events) {
  const file = `${events}.loop`;
  const args = ['record', 'endless.js', '-o', file, '--max-events', `${events}`, '--max-time', '0'];
  if (!fs.existsSync(path.join(cwd, file))) helper('measure', binary, ...args);
  return file;
}

function statusOf(pid, field) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)[1]);
}

const wakeUps = (pid) =>
  statusOf(pid, 'voluntary_ctxt_switches') + statusOf(pid, 'nonvoluntary_ctxt_switches');

/** Opens the viewer on a terminal made by script(1), and gives `use` its pid and its output so far. */
async function withViewer(args, use) {
  const command = `stty cols 120 rows 36; echo "pid $$;"; exec "$LOOPSCOPE" ${args}`;
  const env = { ...process.env, LOOPSCOPE: binary, TERM: 'xterm-256color', SHELL: '/bin/sh' };
  const terminal = spawn('script', ['-qc', command, '/dev/null'], { cwd, env });
  const viewer = { output: '', press: (keys) => terminal.stdin.write(keys) };
  viewer.shows = (text) =>
    new Promise((resolve) => {
      const look = () => viewer.output.includes(text) && resolve(performance.now());
      terminal.stdout.on('data', look);
      look();
    });
  terminal.stdout.prependListener('data', (bytes) => (viewer.output += bytes));
  viewer.startedAt = await viewer.shows(';');
  viewer.pid = Number(/pid (\d+);/.exec(viewer.output)[1]);
  try {
    return await use(viewer);
  } finally {
    process.kill(viewer.pid, 'SIGTERM');
    terminal.stdin.end();
  }
}

function untilIdle(pid) {
  const ticks = () => fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).join();
  const seen = [];
  return waitFor(
    'the viewer to rest',
    () => seen.push(ticks()) > 40 && seen.at(-40) === seen.at(-1),
  );
}

const benchmarks = {
  startup() {
    const script = path.join(cases, 'basics', '5-promise-before-timer.js');
    const [ours, node] = measure(41, [binary, 'trace', script], ['node', script]);
    report('trace of a ten-line script / node', ours.ms, node.ms, 'ms', { atMost: 0.5 });
  },

  hosts() {
    for (const [flag, file] of [
      ['--node', 'node/hash.js'],
      ['--node', 'node/fetch-in-try.js'],
      ['--node', 'node/field-named-get.js'],
      ['--browser', 'browser/frame.js'],
    ]) {
      const script = path.join(cases, '..', 'hosts', 'cases', file);
      const cpuMs = (...flags) => helper('measure', binary, 'trace', ...flags, script).cpuMs;
      const added = Array.from({ length: 11 }, () => cpuMs() - cpuMs(flag)).sort((a, b) => a - b);
      report(`choosing for ${file} adds / 60 ms`, added[5], 60, 'ms', { atMost: 1 });
    }
  },

  record() {
    const [full, tasks, node] = measure(
      3,
      [binary, 'record', 'awaits.js', '-o', 'full.loop'],
      [binary, 'record', 'awaits.js', '-o', 'tasks.loop', '--detail', 'tasks'],
      ['node', '--trace-event-categories', 'node.async_hooks', 'awaits.js'],
    );
    const megabytes = (pattern) =>
      fs
        .readdirSync(cwd)
        .filter((name) => pattern.test(name))
        .reduce((sum, name) => sum + fs.statSync(path.join(cwd, name)).size / 2 ** 20, 0);
    report('record of 300,000 awaits / trace events', full.ms, node.ms, 'ms', { atMost: 1 / 4 });
    report('  at --detail tasks', tasks.ms, node.ms, 'ms', { atMost: 1 / 10 });
    report('  size', megabytes(/^full/), megabytes(/^node_trace/), 'MB', { atMost: 1 / 10 });
  },

  ring() {
    const runs = [1, 2, 3].map(() => helper('ring'));
    const median = (key) => runs.map((run) => run[key] / 1e6).sort((a, b) => a - b)[1];
    report('events a second, ring / pipe', median('ring'), median('pipe'), 'M', { atLeast: 20 });
  },

  seek() {
    const [long, short] = [1e7, 1e5].map((events) => helper('seek', recordingOf(events)));
    report('jump and draw, 10 million / 100,000 events', long.jump, short.jump, 'ms', {
      atMost: 2,
    });
    report('  step back', long.back, short.back, 'ms', { atMost: 2 });
    report('  the worst of them / one frame', long.worst, 1000 / 30, 'ms', { atMost: 1 });
  },

  async viewer() {
    await withViewer(recordingOf(1e7), async (viewer) => {
      const firstMs = (await viewer.shows('Call stack')) - viewer.startedAt;
      await untilIdle(viewer.pid);
      viewer.press('\x1bOF');
      await untilIdle(viewer.pid);
      report('viewer on 10 million events: first screen / 100 ms', firstMs, 100, 'ms', {
        atMost: 1,
      });
      for (const [what, field] of [
        ['own memory', 'RssAnon'],
        ['peak resident, with mapped files', 'VmHWM'],
      ]) {
        report(`  ${what} / 100 MB`, statusOf(viewer.pid, field) / 1024, 100, 'MB', { atMost: 1 });
      }
    });
  },

  async paused() {
    await withViewer(`-e 'setInterval(() => {}, 1)'`, async ({ pid, shows }) => {
      await shows('Call stack');
      const child = Number(fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));
      await untilIdle(child);
      await untilIdle(pid);
      const before = wakeUps(pid) + wakeUps(child);
      await sleep(5000);
      const count = wakeUps(pid) + wakeUps(child) - before;
      console.log(
        `paused on an endless script: ${count} wake-ups in 5 s  ${count ? 'MISSED' : 'met'}`,
      );
    });
  },

  waiting() {
    for (const [name, script] of Object.entries({ timers, microtasks })) {
      const record = (count) => [
        binary,
        'record',
        '-e',
        script(count),
        '-o',
        `${name}${count}.loop`,
      ];
      const [many, few] = measure(5, record(1e5), record(1e4));
      report(`100,000 / 10,000 ${name} at once: record`, many.ms, few.ms, 'ms', { atMost: 10 });
      report('  memory', many.mb, few.mb, 'MB', { atMost: 10 });
      const [large, small] = [1e5, 1e4].map((count) => helper('seek', `${name}${count}.loop`));
      report('  step forward and draw', large.forward, small.forward, 'ms', { atMost: 2 });
      report('  jump and draw / one frame', large.jump, 1000 / 30, 'ms', { atMost: 1 });
    }
  },

  promises() {
    const [large, small] = [1e5, 1e4].map((count) => {
      measure(1, [binary, 'record', '-e', promises(count), '-o', 'promises.loop']);
      return helper('seek', 'promises.loop');
    });
    if (large.promises < 1e5) throw new Error(`only ${large.promises} promises were followed`);
    report(
      '100,000 / 10,000 pending promises: step forward and draw',
      large.forward,
      small.forward,
      'ms',
      { atMost: 10 },
    );
    report('  jump and draw / one frame', large.jump, 1000 / 30, 'ms', { atMost: 1 });
    report('  the worst of them / one frame', large.worst, 1000 / 30, 'ms', { atMost: 1 });
  },

  functions() {
    for (const [name, script] of Object.entries(FUNCTIONS)) {
      const record = (count) => {
        fs.writeFileSync(path.join(cwd, `${name}${count}.js`), script(count));
        return [binary, 'record', `${name}${count}.js`, '-o', 'functions.loop'];
      };
      const [many, few] = measure(5, record(20_000), record(2000));
      report(`20,000 / 2,000 functions in a file: ${name}`, many.ms, few.ms, 'ms', { atMost: 10 });
    }
  },

  why() {
    for (const [name, delays] of Object.entries({ 'one delay': [1, 1], 'two delays': [1, 2] })) {
      const ask = (count) => {
        const file = `chains${count}.loop`;
        helper('measure', binary, 'record', '-e', chains(count, delays), '-o', file);
        return [binary, 'why', file, 'A', 'B'];
      };
      const commands = [30_000, 3000, 1000].map(ask);
      for (const [program, ...args] of commands) {
        if (!execFileSync(program, args, { cwd }).includes('Guaranteed'))
          throw new Error(`no proof: ${args.join(' ')}`);
      }
      const [most, many, few] = measure(5, ...commands);
      report(`why on two chains of 3,000 / 1,000 timers: ${name}`, many.ms, few.ms, 'ms', {
        atMost: 3,
      });
      report('  30,000 / 3,000', most.ms, many.ms, 'ms', { atMost: 12 });
    }
  },

  lodash() {
    fs.copyFileSync(require.resolve('lodash/lodash.js'), path.join(cwd, 'lodash.js'));
    const [record, trace, node] = measure(
      21,
      [binary, 'record', 'debounce.js', '-o', 'debounce.loop'],
      [binary, 'trace', 'debounce.js'],
      ['node', 'debounce.js'],
    );
    report('record of lodash and a debounce / node', record.ms, node.ms, 'ms', { atMost: 3 });
    report('  trace, which reads no variables', trace.ms, node.ms, 'ms', { atMost: 3 });
  },

  compute() {
    const [ours, node] = measure(
      3,
      [binary, 'record', 'compute.js', '-o', 'c.loop'],
      ['node', 'compute.js'],
    );
    report('10^9 turns in full detail / node', ours.ms, node.ms, 'ms', { atMost: 3 });
  },

  processes() {
    const record = (count) => {
      const folder = path.join(cwd, `suite-${count}`);
      fs.mkdirSync(folder);
      const test = `require('node:test')('waits', () => require('timers/promises').setTimeout(1));`;
      const files = Array.from({ length: count }, (_, n) => path.join(folder, `${n}.test.js`));
      for (const file of files) fs.writeFileSync(file, test);
      const options = ['--node', '--detail', 'tasks', '-o', `${count}.loop`];
      return [binary, 'record', ...options, '--', 'node', '--test', ...files];
    };
    const [many, few] = measure(3, record(200), record(20));
    report('record of 200 test processes / 20', many.ms, few.ms, 'ms', { atMost: 10 });
    const [all, some] = measure(3, [binary, 'outline', '200.loop'], [binary, 'outline', '20.loop']);
    report('  outline of the recording', all.ms, some.ms, 'ms', { atMost: 10 });
    for (const [what, ours, baseline] of [
      ['  peak memory of the largest process, recording', many, few],
      ['  peak memory of outline', all, some],
    ]) {
      report(what, ours.mb, baseline.mb, 'MB', { atMost: 10 });
    }
  },

  idle() {
    // The last process is there so that something is traced.
    const tool = `node ${require.resolve('mocha/bin/mocha.js')} --version; `;
    const script = ['sh', '-c', `${tool.repeat(20)}node -e 0`];
    const [ours, plain] = measure(
      5,
      [binary, 'record', '--node', '-o', 'idle.loop', '--', ...script],
      script,
    );
    report('20 nodes that run none of your code / plain', ours.ms, plain.ms, 'ms', {
      atMost: 1.15,
    });
  },

  async page() {
    const code = `let n = 0;\nconst beat = setInterval(async () => {
  console.log('beat', await ++n);\n  if (n === 400) clearInterval(beat);\n}, 5);`;
    const visit = (steps, step) => {
      const out = path.join(cwd, `${steps}.html`);
      measure(1, [binary, 'export', '-e', code, '--all', '--to', `${steps}`, '-o', out]);
      return { url: `file://${out}#${step}`, kb: fs.statSync(out).size / 1024, ms: [], cpuMs: [] };
    };
    const [long, atEnd, short] = [visit(2000, 50), visit(2000, 2000), visit(50, 50)];
    const browser = await require('../export/browsers').launch('chromium');
    try {
      const tab = await browser.newPage();
      await tab.setViewport({ width: 390, height: 720 });
      const session = await tab.createCDPSession();
      for (let round = 0; round < 11; round++) {
        for (const { url, ms, cpuMs } of [long, atEnd, short]) {
          await tab.goto('about:blank');
          await session.send('Performance.enable', { timeDomain: 'threadTicks' });
          await tab.goto(url);
          const frame = 'requestAnimationFrame(() => setTimeout(() => done(performance.now())))';
          ms.push(await tab.evaluate(`new Promise((done) => ${frame})`));
          const { metrics } = await session.send('Performance.getMetrics');
          cpuMs.push(1000 * metrics.find(({ name }) => name === 'TaskDuration').value);
          await session.send('Performance.disable');
          if (await tab.$('#card .notice + .notice')) throw new Error(`no such step: ${url}`);
        }
      }
    } finally {
      await browser.close();
    }
    const median = (list) => list.sort((a, b) => a - b)[list.length >> 1];
    for (const [what, ours, baseline] of [
      ['opening a page of 2,000 / 50 steps, at step 50', long.ms, short.ms],
      ['  processor time of its main thread', long.cpuMs, short.cpuMs],
      ['  the same at step 2,000', atEnd.cpuMs, short.cpuMs],
    ]) {
      report(what, median(ours), median(baseline), 'ms', { atMost: 1.5 });
    }
    report('  size', long.kb, short.kb, 'KB', { atMost: 10 });
  },

  /** NEWEST_NODE may name the folder of a second `node`. */
  node() {
    const { PATH, NEWEST_NODE } = process.env;
    for (const folders of [PATH, ...(NEWEST_NODE ? [`${NEWEST_NODE}:${PATH}`] : [])]) {
      const env = { ...process.env, PATH: folders };
      execFileSync('node', [path.join(__dirname, 'node.js'), 'tasks'], { stdio: 'inherit', env });
    }
  },

  'node-full'() {
    execFileSync('node', [path.join(__dirname, 'node.js'), 'full'], { stdio: 'inherit' });
  },

  starvation() {
    for (const [name, code] of Object.entries({
      then: 'function f(){Promise.resolve().then(f)}f()',
      nextTick: 'function f(){process.nextTick(f)}f()',
      await: 'async function f(){for(;;)await 0}f()',
    })) {
      for (const host of ['--builtin', '--node']) {
        const args = ['findings', '--detail', 'tasks', host, '-e', code];
        if (!spawnSync(binary, args).stdout.includes('starvation'))
          throw new Error(`no starvation: ${args.join(' ')}`);
        const { ms, mb } = helper('measure', binary, ...args);
        report(`findings on an endless chain of ${name}, ${host} / 3 s`, ms, 3000, 'ms', {
          atMost: 1,
        });
        report('  memory / 200 MB', mb, 200, 'MB', { atMost: 1 });
      }
    }
  },

  leftovers() {
    const heldMb = (turns) => {
      const code = `(async () => { for (let turn = 0; turn < ${turns}; turn++) {
          for (let i = 0; i < 100; i++) {
            (async () => await new Promise(() => {}))();
            clearTimeout(setTimeout(() => {}, 3.6e6));
          }
          await new Promise(setImmediate);
        }
        console.log(process.memoryUsage.rss() / 2 ** 20); })()`;
      return Number(execFileSync(binary, ['run', '--node', '--detail', 'tasks', '-e', code]));
    };
    const what = 'Node after 2,000,000 / 500,000 lost promises and timers';
    report(what, heldMb(20_000), heldMb(5000), 'MB', { atMost: 1.1 });
  },

  keys() {
    const limit = ['--max-events', '10000000', '--max-time', '0'];
    helper(
      'measure',
      binary,
      'record',
      '--node',
      '--detail',
      'tasks',
      'serves.js',
      '-o',
      'serves.loop',
      ...limit,
    );
    for (const [what, file] of [
      ['awaits', recordingOf(10_000_000)],
      ['a server', 'serves.loop'],
    ]) {
      const presses = helper('keys', file);
      for (const [measure, title] of [
        ['worst', `slowest key, 10M events of ${what}`],
        ['cpu', '  in processor time'],
      ]) {
        const [slowest] = presses.sort((a, b) => b[measure] - a[measure]);
        const label = `${title} (${slowest.keys || 'as it opens'})`;
        report(label, slowest[measure], 33, 'ms', { atMost: 1 });
      }
    }
  },

  watch() {
    execFileSync('node', [path.join(__dirname, 'watch.js')], { stdio: 'inherit' });
  },

  explore() {
    execFileSync('node', [path.join(__dirname, 'explore.js'), 'cost'], { stdio: 'inherit' });
  },

  latent() {
    execFileSync('node', [path.join(__dirname, 'explore.js'), 'latent'], { stdio: 'inherit' });
  },

  runners() {
    execFileSync('node', [path.join(__dirname, 'runners.js')], { stdio: 'inherit' });
  },
};

async function main(names) {
  const unknown = names.find((name) => !Object.hasOwn(benchmarks, name));
  if (unknown)
    throw new Error(`no benchmark ${unknown}; there are ${Object.keys(benchmarks).join(', ')}`);
  console.log(`${os.cpus().length} x ${os.cpus()[0].model}, Node ${process.version}\n`);
  console.log(`${'ours'.padStart(70)}${'baseline'.padStart(12)}${'ratio'.padStart(9)}  target`);
  for (const name of names.length ? names : Object.keys(benchmarks)) await benchmarks[name]();
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
