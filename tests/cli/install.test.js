'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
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
