// The packages on other systems. Each is a bare root, with a Node and no network, that bubblewrap
// enters. The first time, they are downloaded to build/roots/.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { root } = require('../support/loopscope');
const { build, INSTALL, inTerminal, makeProject, succeed, version } = require('./support');

function fromConda(name, ...packages) {
  const prefix = path.join(build, name);
  const create = ['micromamba', 'create', '-q', '-y', '--override-channels', '-c', 'conda-forge'];
  if (!fs.existsSync(prefix)) succeed([...create, '-p', prefix, ...packages]);
  return prefix;
}

/** Returns bubblewrap's options for the root. */
function debian(name, suite, ...packages) {
  const folder = path.join(build, 'roots', name);
  const unpack = path.join(root, 'cmake/release/unpack-debian');
  succeed([unpack, folder, suite, 'amd64', 'dash', 'coreutils', ...packages]);
  return ['usr', 'etc', 'bin', 'lib', 'lib64'].flatMap((top) =>
    fs.existsSync(path.join(folder, top))
      ? ['--ro-bind', path.join(folder, top), `/${top}`]
      : ['--symlink', `usr/${top}`, `/${top}`],
  );
}

/** The same for AlmaLinux's own glibc, with a shell, an `env` and a libgcc of conda-forge's. */
function alma(glibc) {
  const tools = fromConda('roots/tools', 'bash', 'coreutils');
  const system = fromConda(`roots/glibc-${glibc}`, `sysroot_linux-64=${glibc}`, 'libgcc-ng=11');
  const libraries = path.join(system, 'x86_64-conda-linux-gnu/sysroot/lib64');
  fs.cpSync(path.join(system, 'lib/libgcc_s.so.1'), path.join(libraries, 'libgcc_s.so.1'));
  return [
    ['--ro-bind', libraries, '/lib64'],
    ['--ro-bind', tools, tools],
    ['--symlink', path.join(tools, 'bin/bash'), '/bin/sh'],
    ['--symlink', path.join(tools, 'bin/env'), '/usr/bin/env'],
  ].flat();
}

/** Returns what turns a line for the shell into a command that runs it in that root. */
function enter(mounts, nodeRelease, project = makeProject()) {
  const node = fs.realpathSync(fromConda(`node-${nodeRelease}`, `nodejs=${nodeRelease}`));
  const env = { PATH: `${node}/bin:/usr/bin:/bin`, HOME: '/tmp', LANG: 'en_US.UTF-8' };
  const options = [
    ['--unshare-all', '--die-with-parent', '--proc', '/proc', '--dev', '/dev'],
    ['--uid', '1000', '--tmpfs', '/tmp', '--tmpfs', '/var/tmp', ...mounts],
    ['--ro-bind', node, node, '--bind', project, '/project', '--chdir', '/project'],
    [
      '--clearenv',
      '--setenv',
      'TERM',
      'tmux-256color',
      '--setenv',
      'npm_config_fetch_retries',
      '0',
    ],
    ...Object.entries(env).map((pair) => ['--setenv', ...pair]),
  ].flat();
  return (line) => ['bwrap', ...options, '/bin/sh', '-c', line];
}

// Only Debian 13's has a locale, C.UTF-8, and so a frame that is not ASCII.
const systems = [
  ['Debian 12 with Node 20.1', () => enter(debian('12', 'bookworm'), '20.1'), /\+-/],
  ['Debian 13 with Node 26', () => enter(debian('13', 'trixie', 'libc-bin'), '26'), /─/],
  ["AlmaLinux 9's glibc with Node 26", () => enter(alma('2.34'), '26'), /\+-/],
];
for (const [name, prepare, frame] of systems) {
  describe(name, () => {
    const inside = prepare();

    test('is bare, and installs the tarballs', () => {
      const absent = ['/lib/terminfo', '/usr/share/terminfo', '/usr/share/zoneinfo'];
      const tests = ['! command -v cc', ...absent.map((folder) => `! test -e ${folder}`)];
      succeed(inside(tests.join(' && ')));
      succeed(inside(INSTALL));
    });

    test('npx loopscope plays a lesson', async (t) => {
      const term = inTerminal(t, inside('npx loopscope; echo "exit code $?"; read line'), build);
      await term.sees(frame);
      term.press('Enter');
      await term.sees(/step \d/);
      term.press('End');
      await term.sees(/step (\d+)\/\1\b/);
      term.press('q', 'q');
      await term.sees(/exit code 0/);
    });

    test('npx loopscope explore --node -- npm test finds a race', () => {
      const report = succeed(inside('npx loopscope explore --node -- npm test'), {}, 1);
      assert.match(report, /A race: [^]*fs\.promises\.readFile at settings\.test\.js:13/);
    });

    test('the built-in loop knows time zones', () => {
      const script = 'console.log(new Date(0).getHours())';
      const line = `TZ=Asia/Tokyo npx loopscope run --builtin -e '${script}'`;
      assert.equal(succeed(inside(line)), '9\n');
    });
  });
}

test("AlmaLinux 8's glibc is refused in one line", () => {
  const inside = enter(alma('2.28'), '20.1');
  succeed(inside(INSTALL));
  assert.equal(
    succeed(inside('npx loopscope 2>&1'), {}, 2),
    'loopscope: this build needs glibc 2.34 or later, and the system has 2.28\n',
  );
});

test('the .deb runs with only the packages that it depends on', () => {
  const deb = path.join(build, `loopscope_${version}_amd64.deb`);
  const field = succeed(['dpkg-deb', '-f', deb, 'Depends']);
  const depends = field.replace(/\(.*?\)/g, '').match(/[^\s,]+/g);
  const project = makeProject();
  const inside = enter(debian(depends.join('+'), 'bookworm', ...depends), '20.1', project);
  succeed(['dpkg-deb', '-x', deb, project]);
  fs.writeFileSync(path.join(project, 'a.html'), '<p>a</p><script>console.log(1)</script>');
  assert.equal(succeed(inside('usr/bin/loopscope run a.html')), '1\n');
  const trace = succeed(inside('usr/bin/loopscope trace --json --node -e "Math.abs(1)"'));
  assert.match(trace, /"event":"line".*"exact":true/);
});
