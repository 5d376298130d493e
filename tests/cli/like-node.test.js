// What is named on the command line, and where output goes, are treated as node treats them.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { binary, loopscope, scratch } = require('../support/loopscope');

const hosts = parseInt(process.versions.node) < 20 ? [[]] : [[], ['--node']];
const TELLS = 'console.log(__filename, process.argv[1], require.main === module)';
const TREE = {
  'plain.js': TELLS,
  'both.js': TELLS,
  'both/index.js': TELLS,
  'indexed/index.js': TELLS,
  'index.js': TELLS,
  'main/package.json': '\uFEFF{ "main": "./lib/start" }',
  'main/lib/start.js': TELLS,
  'main/index.js': '',
  'inner/package.json': '{ "main": "lib/" }',
  'inner/lib/index.js': TELLS,
  'stale/package.json': '{ "main": "gone.js" }',
  'stale/index.js': TELLS,
  'esm/package.json': '{ "type": "module", "main": "app.js" }',
  'esm/app.js': 'console.log(import.meta.url)',
  'lost/package.json': '{ "main": "gone.js" }',
  'broken/package.json': '{',
  'broken/index.js': '',
};

test('a script is found as node finds it', () => {
  const cwd = scratch(TREE);
  fs.symlinkSync('plain.js', path.join(cwd, 'link.js'));
  for (const name of [
    'plain',
    'both',
    'both/',
    'indexed',
    '.',
    'main',
    'inner',
    'stale',
    'esm',
    'link',
  ]) {
    const expected = spawnSync(process.execPath, [name], { cwd, encoding: 'utf8' }).stdout;
    assert.notEqual(expected, '');
    for (const host of hosts) {
      assert.equal(loopscope(['run', ...host, name], { cwd }).stdout, expected, `${name} ${host}`);
    }
  }
  assert.match(loopscope(['plain'], { cwd }).stdout, /main script/);
  assert.match(loopscope(['diff', 'esm/app.js', 'esm'], { cwd }).stdout, /^No difference/);
});

test('a package that names no script is refused with the reason', () => {
  const cwd = scratch(TREE);
  for (const [name, reason] of [
    ['lost', /lost\/package\.json: its main, gone\.js, is not there/],
    ['broken', /broken\/package\.json:1: not valid JSON/],
  ]) {
    const { status, stderr } = loopscope(['run', name], { cwd });
    assert.equal(status, 2);
    assert.match(stderr, reason);
  }
});

// Each writes to `out`, which fails, and tells what it sees with say().
const WRITERS = {
  'the console, in one callback': 'log(1); log(2); setTimeout(say, 1, "alive")',
  'the console, in two': 'log(1); setImmediate(() => { log(2); say("alive"); })',
  'the stream': 'say(out.write("x", (error) => say(error.code))); setImmediate(say, "alive")',
  'the stream, with a listener': `out.on('error', (error) => say(error.message, error.syscall));
    out.write('x', () => say('first')); out.write('y', () => say('second'));
    process.nextTick(say, 'tick'); setImmediate(log, 3)`,
  'fs.writeSync': 'try { fs.writeSync(fd, "x"); } catch (error) { say(error.message); }',
  'fs.write': 'fs.write(fd, "x", (error) => say(error.message))',
};

/** A descriptor for a pipe whose reader has gone. */
function closedPipe(cwd) {
  const fifo = path.join(cwd, 'fifo');
  spawnSync('mkfifo', [fifo]);
  const reader = fs.openSync(fifo, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const writer = fs.openSync(fifo, 'w');
  fs.closeSync(reader);
  return writer;
}

for (const [where, fd, open] of [
  ['a full disk', 1, () => fs.openSync('/dev/full', 'w')],
  ['a full disk behind stderr', 2, () => fs.openSync('/dev/full', 'w')],
  ['a closed pipe', 1, closedPipe],
]) {
  test(`a write to ${where} fails as it does in node`, () => {
    const cwd = scratch();
    const stdio = ['ignore', 'ignore', 'ignore'].with(fd, open(cwd));
    for (const [name, code] of Object.entries(WRITERS)) {
      fs.writeFileSync(
        path.join(cwd, 'a.js'),
        `const fs = require('fs'), fd = ${fd}, log = console.${fd === 1 ? 'log' : 'error'};
        const say = (...words) => fs.appendFileSync('said', words.join(' ') + '\\n');
        ${code.replace(/\bout\b/g, fd === 1 ? 'process.stdout' : 'process.stderr')}`,
      );
      const outcome = (program, ...args) => {
        fs.writeFileSync(path.join(cwd, 'said'), '');
        const { status, signal } = spawnSync(program, [...args, 'a.js'], { cwd, stdio });
        return { name, status, signal, said: fs.readFileSync(path.join(cwd, 'said'), 'utf8') };
      };
      const expected = outcome(process.execPath);
      for (const host of fd === 1 ? hosts : [[]]) {
        assert.deepEqual(outcome(binary, 'run', ...host), expected);
      }
    }
  });
}

test('a page, which cannot be told of a failed write, is ended by it', () => {
  const args = ['run', '--browser', '-e', 'setInterval(() => console.log(1))'];
  const into = (fd) => loopscope(args, { stdio: ['pipe', fd, 'pipe'] });
  assert.equal(into(closedPipe(scratch())).signal, 'SIGPIPE');
  const { status, stderr } = into(fs.openSync('/dev/full', 'w'));
  assert.equal(status, 1);
  assert.match(stderr, /cannot write the output: No space left/);
});
