'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { binary, scratch } = require('../support/loopscope');

const prefix = scratch();
execFileSync('cmake', ['--install', path.dirname(binary), '--prefix', prefix]);
const installed = (...args) =>
  execFileSync(path.join(prefix, 'bin', 'loopscope'), args, { cwd: prefix, encoding: 'utf8' });

test('the installed program runs scripts, and has its manual and completions', () => {
  assert.equal(installed('run', '-e', 'setImmediate(console.log, [1])'), '[ 1 ]\n');
  for (const [format, file] of [
    ['man', 'man/man1/loopscope.1'],
    ['bash', 'bash-completion/completions/loopscope'],
    ['zsh', 'zsh/vendor-completions/_loopscope'],
  ]) {
    const text = fs.readFileSync(path.join(prefix, 'share', file), 'utf8');
    assert.equal(text, installed('--manual', format));
  }
});

const noProbe = parseInt(process.versions.node) < 20 && '--node needs Node 20';
test('--node loads the installed probe, not the build’s', { skip: noProbe }, () => {
  const maps = 'console.log(require("fs").readFileSync("/proc/self/maps", "utf8"))';
  const addons = installed('run', '--node', '-e', maps).match(/\S+\.node$/gm);
  assert.ok(
    addons.every((addon) => addon.startsWith(prefix)),
    addons,
  );
});

test('the installed probe has its parser', { skip: noProbe }, () => {
  fs.writeFileSync(path.join(prefix, 'a.js'), 'Math.abs(1);');
  assert.match(installed('trace', '--json', '--node', 'a.js'), /"event":"line".*"exact":true/);
});

test('loopscope itself does not load the engine', () => {
  assert.doesNotMatch(execFileSync('ldd', [binary], { encoding: 'utf8' }), /mozjs/);
});

test('a built-in loop that is missing, or of another version, is named in one line', () => {
  const folder = scratch();
  const program = path.join(folder, 'loopscope');
  fs.cpSync(binary, program);
  const assertRefused = (pattern) => {
    const { status, stderr } = spawnSync(program, ['trace', '-e', '1'], { encoding: 'utf8' });
    assert.match(stderr, pattern);
    assert.equal(status, 2);
  };
  assertRefused(/^loopscope: the built-in loop is not in .*; install loopscope again\n$/);

  const helper = 'lib/loopscope/loopscope-builtin';
  const bytes = fs.readFileSync(path.join(path.dirname(binary), helper));
  const version = /\d\S+\+\w+/.exec(spawnSync(path.join(path.dirname(binary), helper)).stderr)[0];
  // A compiler may split the string, but not its first eight bytes.
  const start = version.slice(0, 8);
  for (let at; (at = bytes.indexOf(start)) >= 0;) bytes.write('9', at);
  fs.mkdirSync(path.dirname(path.join(folder, helper)), { recursive: true });
  fs.writeFileSync(path.join(folder, helper), bytes, { mode: 0o755 });
  assertRefused(/^loopscope: the built-in loop is version 9.*, and loopscope is .*again\n$/);
});
