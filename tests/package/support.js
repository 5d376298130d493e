// What the tests of the packages share. `./dev package` has left those in build/.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { root, scratch, waitFor } = require('../support/loopscope');

const build = path.join(root, 'build');
const { version } = require(path.join(build, 'npm-packages/loopscope/package.json'));
const nativeName = `loopscope-linux-${process.arch}`;
const tarballs = [`loopscope-${version}.tgz`, `${nativeName}-${version}.tgz`];

/** A user's project, with a test that has a race in it, and the tarballs beside that. */
function makeProject() {
  const folder = scratch({
    'package.json': JSON.stringify({ scripts: { test: 'node --test settings.test.js' } }),
    'settings.test.js': fs.readFileSync(path.join(root, 'docs/settings.test.js')),
  });
  for (const name of tarballs) fs.copyFileSync(path.join(build, name), path.join(folder, name));
  return folder;
}

const INSTALL = `npm install --offline --no-save ${tarballs.map((name) => `./${name}`).join(' ')}`;

/** Runs a command that must exit with `expected`, and returns what it printed. */
function succeed([program, ...args], options = {}, expected = 0) {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', ...options });
  assert.equal(status, expected, `${program} exited with ${status}\n${stdout}${stderr}`);
  return stdout;
}

/** Runs `argv` in a terminal, which is a tmux server of the test's own. */
function inTerminal(t, argv, cwd) {
  const server = ['-u', '-f', '/dev/null', '-S', path.join(scratch(), 'tmux')];
  const tmux = (...args) => execFileSync('tmux', [...server, ...args], { encoding: 'utf8' });
  const size = ['-x', '100', '-y', '32'];
  tmux('new-session', '-d', ...size, '-c', cwd, ...argv, ';', 'set', 'remain-on-exit', 'on');
  t.after(() => spawnSync('tmux', [...server, 'kill-server']));
  const screen = () => tmux('capture-pane', '-p');
  const sees = (pattern) =>
    waitFor(pattern, () => pattern.test(screen())).catch(() => assert.match(screen(), pattern));
  return { press: (...keys) => tmux('send-keys', ...keys), sees };
}

module.exports = { build, INSTALL, inTerminal, makeProject, nativeName, succeed, version };
