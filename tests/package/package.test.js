// The npm packages, as they are once installed on this system.
'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { machine } = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { cleanEnv } = require('../probe/support');
const { root, scratch, waitFor } = require('../support/loopscope');
const { INSTALL, inTerminal, makeProject, nativeName, succeed } = require('./support');

const cwd = makeProject();
const env = cleanEnv({ npm_config_cache: scratch(), npm_execpath: undefined });
const shell = (line, expected) => succeed(['sh', '-c', line], { cwd, env }, expected);
shell(INSTALL);
const native = path.join(cwd, 'node_modules', nativeName);
const launcher = path.join(cwd, 'node_modules/loopscope/loopscope.js');

test('the job of docs/ci.md fails on a race, and keeps it', () => {
  const page = fs.readFileSync(path.join(root, 'docs/ci.md'), 'utf8');
  const [install, explore] = page.match(/(?<=run: ).*loopscope.*/g);
  shell(`mkdir vendor && mv *.tgz vendor && ${install}`);
  const log = shell(explore, 1);
  assert.match(log, /A race: /);
  assert.match(shell(/npx loopscope run .*/.exec(log)[0], 1), /2 == 1/);
  const [outline, diff] = page.match(/^npx loopscope .*/gm);
  assert.match(shell(outline), /failed.*loads the settings once|loads the settings once.*failed/);
  assert.match(shell(diff, 1), /settings\.test\.js/);
});

test('installed globally, it suggests its plain name', () => {
  assert.match(succeed([launcher, 'why', '--help'], { env }), /Examples:\n {2}loopscope why /);
});

test("nothing but glibc and libgcc is the system's, whatever LD_LIBRARY_PATH says", () => {
  const options = { cwd: native, env: { ...env, LD_LIBRARY_PATH: `/lib/${machine()}-linux-gnu` } };
  const files = ['bin/loopscope', 'lib/loopscope/loopscope-builtin', 'lib/loopscope/probe.node'];
  const loaded = succeed(['ldd', ...files], options).match(/(?<==> )\S+/g);
  const foreign = loaded.filter((file) => !file.startsWith(native));
  assert.deepEqual(
    new Set(foreign.map((file) => path.basename(file))),
    new Set(['libc.so.6', 'libgcc_s.so.1', 'libm.so.6']),
  );
});

test('each bundled file has its notice, and no package has a script', () => {
  const notices = fs.readFileSync(path.join(native, 'licences/README.md'), 'utf8').split('\n');
  for (const name of fs.readdirSync(path.join(native, 'lib/loopscope/bundled'))) {
    const [, notice] = /\((.*)\)/.exec(notices.find((row) => row.startsWith(`| ${name} |`)));
    assert.match(fs.readFileSync(path.join(native, 'licences', notice), 'utf8'), /copyright/i);
  }
  for (const folder of [native, path.dirname(launcher)]) {
    assert.equal(require(path.join(folder, 'package.json')).scripts, undefined);
  }
});

test('a traced program inherits what it would without the launcher', () => {
  const script = 'env; grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd; node -e 0';
  const seenThrough = (program) =>
    succeed([program, 'run', '--node', '--', 'sh', '-c', script], { cwd, env }).replace(
      /\/proc\/\d+/g,
      '/proc/PID',
    );
  assert.equal(seenThrough(launcher), seenThrough(path.join(native, 'bin/loopscope')));
});

test('arguments, input and the exit code pass through', () => {
  const input = 'console.log(process.argv.slice(-2)); process.exitCode = 7';
  const printed = succeed([launcher, 'run', '-', '--', '', 'é b'], { input }, 7);
  assert.equal(printed, "[ '', 'é b' ]\n");
});

test('the launcher becomes the program, so every signal reaches that', async () => {
  const child = spawn(launcher, ['run', '--clock=real', '-e', 'setInterval(console.log, 10)']);
  await once(child.stdout, 'data');
  const program = fs.readlinkSync(`/proc/${child.pid}/exe`);
  child.kill('SIGTERM');
  assert.deepEqual(await once(child, 'close'), [null, 'SIGTERM']);
  assert.equal(program, path.join(native, 'bin/loopscope'));
});

test('SIGTERM to npx saves the recording, and leaves nothing running', async () => {
  const code = 'require("fs").writeFileSync("up", `${process.pid}`); setInterval(() => {}, 10)';
  const args = ['record', '--node', '--last', '1', '-o', 'term.loop', '-e', code];
  const npx = spawn('npx', ['--no-install', 'loopscope', ...args], { cwd, env, stdio: 'ignore' });
  const read = (name) => fs.existsSync(`${cwd}/${name}`) && fs.readFileSync(`${cwd}/${name}`);
  const pid = await waitFor('the script', () => String(read('up') || ''));
  npx.kill('SIGTERM');
  await waitFor('the recording', () => read('term.loop'));
  await waitFor('the end of the script', () => !fs.existsSync(`/proc/${pid}`));
  assert.match(shell('npx --no-install loopscope outline term.loop'), /stopped/);
});

test('a hint of the built-in loop names the command as it was called', () => {
  const said = shell(`npx --no-install loopscope run -e "require('http')" 2>&1`, 1);
  assert.match(said, /try: npx loopscope --node/);
});

test('a terminal that only the package describes works, unseen by the program', async (t) => {
  const descriptions = path.join(native, 'lib/loopscope/bundled/terminfo/x');
  fs.copyFileSync(path.join(descriptions, 'xterm'), path.join(descriptions, 'xterm-unheard-of'));
  const script = 'console.log("TERMINFO=" + process.env.TERMINFO)';
  const command = [launcher, '--play', '-e', script];
  const term = inTerminal(t, ['env', 'TERM=xterm-unheard-of', 'TERMINFO=/mine', ...command], cwd);
  await term.sees(/TERMINFO=\/mine/);
});

const pretend = (key, value) => `Object.defineProperty(process, '${key}', { value: '${value}' });`;
const withGlibc = (version) =>
  `process.report.getReport = () => (${JSON.stringify({ header: { glibcVersionRuntime: version } })});`;
const refusals = [
  ['on a Mac', pretend('platform', 'darwin') + withGlibc(), /no build for darwin-\w+, only/],
  ['on another processor', pretend('arch', 's390x'), /no build for linux-s390x, only/],
  ['under musl', withGlibc(), /no build for linux-\w+ with musl, only for .* with glibc/],
  ['on an old glibc', withGlibc('2.9'), /needs glibc 2\.\d+ or later, and the system has 2\.9$/m],
  [
    'without the package for its platform',
    pretend('arch', process.arch === 'x64' ? 'arm64' : 'x64'),
    /loopscope-linux-\w+ [\d.]+ is not installed; /,
  ],
];
for (const [where, preload, reason] of refusals) {
  test(`${where}, the launcher says so in one line`, () => {
    const args = ['-r', path.join(scratch({ 'as.js': preload }), 'as.js'), launcher];
    const { status, stdout, stderr } = spawnSync('node', args, { encoding: 'utf8' });
    assert.match(stderr, /^loopscope: .*\n$/);
    assert.match(stderr, reason);
    assert.deepEqual([status, stdout], [2, '']);
  });
}
