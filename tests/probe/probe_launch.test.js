// How programs are started, which process is traced, and what is said when none can be.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const support = require('../support/loopscope.js');
const { cleanEnv, major, needsProbe, traceNode } = require('./support.js');

const { binary, isAlive, loopscope, outputOf, parseLines, scratch, start, waitFor } = support;

const MINE = `setTimeout(function mine() { console.log('mine'); }, 1);\n`;

function assertRefused({ status, stdout, stderr }, pattern) {
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /^loopscope: [^\n]*\n$/);
  assert.match(stderr, pattern);
}

/** A copy of the program in a folder of its own, with those files of the probe that pass `keep`. */
function copyProgram(keep) {
  const folder = path.join(scratch(), 'a "quoted" folder');
  // A package has the program in bin/, and a build beside lib/.
  const prefix = path.dirname(binary).replace(/\/bin$/, '');
  const copy = path.join(folder, path.relative(prefix, binary));
  fs.cpSync(path.join(prefix, 'lib'), path.join(folder, 'lib'), { recursive: true, filter: keep });
  fs.cpSync(binary, copy);
  const args = ['run', '--node', '-e', 'console.log("ran")'];
  return () => spawnSync(copy, args, { encoding: 'utf8' });
}

describe('a script', needsProbe, () => {
  it('gets its arguments and standard input, and gives its exit code', () => {
    const cwd = scratch({
      'app.js': `console.log(process.argv.slice(2), require('fs').readFileSync(0, 'utf8'));
        process.exitCode = 4;`,
    });
    const result = loopscope(['run', '--node', 'app.js', '--', '--flag', 'a b'], {
      cwd,
      input: 'typed',
    });
    assert.deepEqual(
      [result.stdout, result.stderr, result.status],
      ["[ '--flag', 'a b' ] typed\n", '', 4],
    );
  });

  it('may come from -e or from standard input', () => {
    for (const [args, input] of [
      [['-e', MINE], ''],
      [['-'], MINE],
    ]) {
      const events = support.traceEvents(['--node', ...args], { input });
      const timer = events.find(({ name }) => name === 'mine');
      assert.deepEqual([timer.file, timer.line], [events[0].file, 1]);
      assert.equal(outputOf(events), 'mine\n');
    }
  });

  it('that does not parse is refused with the place', () => {
    for (const file of ['app.js', 'app.mjs']) {
      const cwd = scratch({ [file]: 'let a;\nlet b = ;\n' });
      const { status, stdout, stderr } = loopscope(['trace', '--node', file], { cwd });
      assert.match(stdout + stderr, /app\.m?js:2:9: SyntaxError.*\n.*let b = ;\n.* {8}\^/);
      assert.equal(status, 2);
    }
  });

  it('that is missing, or too long for -e, is refused', () => {
    assertRefused(loopscope(['trace', '--node', 'absent.js']), /absent\.js: No such file/);
    const input = '0;\n'.repeat(50_000);
    assertRefused(loopscope(['trace', '--node', '-'], { input }), /must be in a file/);
  });
});

describe('a whole command', needsProbe, () => {
  const hasNpm = spawnSync('npm', ['--version']).status === 0;
  it('npm start traces the script and not npm', { skip: !hasNpm && 'no npm' }, () => {
    const files = { 'package.json': '{"scripts": {"start": "node app.js"}}', 'app.js': MINE };
    const env = { npm_config_update_notifier: 'false' };
    const { named } = traceNode(files, ['--', 'npm', 'start'], env);
    assert.equal(named('mine').file, 'app.js');
  });

  it('node --test traces the process that runs the test', () => {
    const files = { 'a.test.js': `require('node:test')('a', () => { ${MINE} });` };
    const { events, named } = traceNode(files, ['--', 'node', '--test', 'a.test.js']);
    assert.equal(named('mine').file, 'a.test.js');
    assert.match(outputOf(events), /^mine$/m);
  });

  // Runners differ in how they load a test: mocha imports it, and jest compiles it in a context.
  const LOADS = {
    'a.js': 'require(file)',
    'a.mjs': 'import(file)',
    'a.cjs': `new vm.Script(fs.readFileSync(file, 'utf8'), { filename: file })
      .runInNewContext({ setTimeout, console })`,
  };
  for (const [file, load] of Object.entries(LOADS)) {
    it(`a runner is traced from when it loads ${file}, whatever it has under way`, () => {
      const runner = `const [fs, vm] = [require('fs'), require('vm')];
        const file = require('path').resolve(process.argv[2]);
        require(process.cwd() + '/runner.config.js');
        fs.stat('.', async () => {
          setTimeout(() => {}, 1);
          setImmediate(() => {});
          process.nextTick(() => process.nextTick(() => {}));
          queueMicrotask(() => {});
          (async () => { await new Promise(setImmediate); await 0; })();
          ${load};
          process.nextTick(() => {});
        });`;
      const files = { 'node_modules/runner/cli.js': runner, 'runner.config.js': '', [file]: MINE };
      const { events, runs } = traceNode(files, ['--', 'node', 'node_modules/runner/cli.js', file]);
      assert.equal(events[0].file, file);
      const shown = runs.filter(({ internal }) => !internal);
      assert.deepEqual(shown.map(({ name }) => name).slice(1), ['mine']);
    });
  }

  it('says so when nothing was traced', () => {
    const cwd = scratch({ 'node_modules/tool/cli.js': '' });
    const run = (...command) => loopscope(['trace', '--node', '--', ...command], { cwd });
    assertRefused(run('true'), /nothing was traced: the command started no node/);
    assertRefused(run('node', 'node_modules/tool/cli.js'), /nothing was traced: .* `cli\.js`/);
    assertRefused(run('sh', '-c', 'printf "\\n  no config\\n" >&2'), /It said: no config$/m);
    assertRefused(run('./no-such-command'), /no-such-command/);
  });
});

describe('a node that cannot be used', () => {
  const run = (option, env) => loopscope(['trace', option, '-e', '1'], { env });

  it('is missing', () => {
    assertRefused(
      run('--node', cleanEnv({ PATH: scratch() })),
      /no node on PATH; install Node\.js 20/,
    );
    assertRefused(run('--node=./absent'), /cannot run \.\/absent .*--node=PATH/);
  });

  it('is too old, or no node at all', () => {
    const folder = scratch({ old: '#!/bin/sh\necho v18.19.0\n', other: '#!/bin/sh\necho hello\n' });
    for (const name of ['old', 'other']) fs.chmodSync(path.join(folder, name), 0o755);
    assertRefused(run(`--node=${folder}/old`), /version 18\.19\.0, which is too old; install/);
    assertRefused(run(`--node=${folder}/other`), /does not answer as Node\.js does/);
  });
});

describe('the probe', needsProbe, () => {
  it('is found beside a program that has moved', () => {
    assert.equal(copyProgram(() => true)().stdout, 'ran\n');
  });

  it('is missing, or will not load', () => {
    assertRefused(copyProgram((file) => !file.endsWith('.js'))(), /the probe for --node is not in/);
    assertRefused(
      copyProgram((file) => !file.endsWith('.node'))(),
      /the probe does not load in Node v/,
    );
  });
});

describe("Node's permission model", { skip: major < 24 && 'not in this Node' }, () => {
  it('keeps the probe out, and the program runs all the same', () => {
    const command = ['node', '--permission', '--allow-fs-read=*', '-e', 'console.log("ran")'];
    assert.equal(loopscope(['run', '--node', '--', ...command]).stdout, 'ran\n');
    assertRefused(
      loopscope(['trace', '--node', '--', ...command]),
      /^loopscope: the probe cannot work .*; run without --permission$/m,
    );
  });
});

describe('a server', needsProbe, () => {
  async function startServer(...args) {
    const cwd = scratch({
      'app.js': `require('net').createServer().listen(0, '127.0.0.1', function ready() {
        console.log('ready');
        require('fs').writeFileSync('pid', process.pid + '\\n');
      });`,
    });
    const started = start(['trace', '--json', '--node', ...args], { cwd, env: cleanEnv() });
    const file = path.join(cwd, 'pid');
    const pid = await waitFor(
      'the server',
      () => fs.existsSync(file) && Number(fs.readFileSync(file)),
    );
    return { started, pid };
  }

  it('is stopped by Ctrl-C, which keeps the trace so far', async () => {
    const { started, pid } = await startServer('app.js');
    started.child.kill('SIGINT');
    await started.ended;
    const events = parseLines(started.stdout);
    assert.equal(outputOf(events), 'ready\n');
    const server = events.find(({ api, kind }) => api === 'Server.listen' && kind === 'net');
    assert.deepEqual([server.line, server.ref, server.internal], [1, true, undefined]);
    assert.equal(events.at(-1).reason, 'stopped');
    assert.ok(!isAlive(pid));
  });

  it('does not outlive loopscope, even behind a shell', async () => {
    const { started, pid } = await startServer('--', 'sh', '-c', 'node app.js; true');
    started.child.kill('SIGKILL');
    await waitFor('the server to end', () => !isAlive(pid));
  });
});
