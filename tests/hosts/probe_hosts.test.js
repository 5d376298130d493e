// A script that is given no flag ends up on the host that can run it, and nothing is done twice.
//
// Beside each file in cases/ is what Node 24 or Chromium printed for it.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const support = require('../support/loopscope');

const { loopscope, outputOf, parseLines, scratch, start, waitFor } = support;

const major = Number.parseInt(process.versions.node);
const MOVED = /^loopscope: \S+ (needs .*|does not parse .*), so it starts again (on|in) [\w ]+\n/;

function trace(args, options) {
  const { status, stdout, stderr } = loopscope(['trace', '--json', ...args], options);
  const events = parseLines(stdout);
  const errors = events.filter(({ event }) => event === 'error').map(({ text }) => text);
  return { status, stdout, stderr, errors, host: events[0]?.host, output: outputOf(events) };
}

describe('hosts', { skip: major < 20 }, () => {
  for (const group of ['node', 'newer', 'browser']) {
    const cwd = path.join(__dirname, 'cases', group);
    for (const file of fs.readdirSync(cwd).filter((name) => !name.endsWith('.out'))) {
      test(`${group}/${file}`, () => {
        const { host, output, stderr, errors } = trace([file], { cwd });
        if (group === 'newer' && major < 24 && host === 'builtin') {
          assert.match(stderr, /needs Node, but the node on PATH cannot parse it either/);
          assert.doesNotMatch(stderr + errors, /try:/);
          return;
        }
        assert.equal(output, fs.readFileSync(`${cwd}/${path.parse(file).name}.out`, 'utf8'));
        // A newer engine has the v flag.
        if (file === 'regexp-sets.js' && host === 'builtin') return;
        assert.equal(host, group === 'browser' ? 'browser' : 'node');
        assert.match(stderr, MOVED);
      });
    }
  }

  const COMMANDS = [
    ['trace'],
    ['record', '-o', 'a.loop'],
    ['export', '-o', 'a.cast'],
    ['why', 'second'],
    ['findings'],
    ['explore'],
  ];
  const run = ([name, ...rest], cwd, ...flags) =>
    loopscope([name, 'a.js', ...rest, ...flags], { cwd });

  test('every command moves, and says so once', () => {
    const cwd = scratch({ 'a.js': "requestAnimationFrame(() => console.log('second'));" });
    for (const command of COMMANDS) {
      const { status, stdout, stderr } = run(command, cwd);
      assert.equal(status, 0, stderr);
      assert.equal(stderr.match(/starts again in the browser model/g).length, 1, command[0]);
      assert.doesNotMatch(stdout + stderr, /try:/);
      assert.match(run(command, cwd, '--builtin').stderr, /try: loopscope --browser a\.js/);
    }
    assert.match(run(['run'], cwd).stderr, /^a\.js:1: [^\n]*try: loopscope --browser a\.js\n$/);
  });

  test('a script that appends to a file and then needs http has appended once', () => {
    for (const command of COMMANDS) {
      const cwd = scratch({
        'a.js': "require('fs').appendFileSync('log', 'x');\nrequire('http');",
      });
      const { stderr } = run(command, cwd);
      assert.equal(fs.readFileSync(`${cwd}/log`, 'utf8'), 'x', command[0]);
      assert.match(stderr, /a\.js:1 has changed a file, so it does not start again on Node/);
      assert.match(stderr, /try: loopscope --node a\.js/);
    }
  });

  test('what cannot be done twice keeps a script where it is, and looking does not', () => {
    const outcome = (code) =>
      trace(['-e', `const fs = require('fs'); ${code}; require('zlib')`], { cwd: scratch() });
    for (const [code, effect] of [
      ["fs.promises.mkdir('d')", 'changed a file'],
      ["fs.openSync('f', 'w')", 'changed a file'],
      ["process.on('exit', () => fs.writeFileSync('f', ''))", 'changed a file'],
      ["require('net').createServer().listen('socket')", 'used a socket'],
      ['fs.readFileSync(0)', 'read input'],
    ]) {
      const { host, stderr } = outcome(code);
      assert.equal(host, 'builtin', code);
      assert.ok(stderr.includes(`has ${effect}`), stderr);
    }
    const looks = "fs.readdirSync('.'); fs.readFileSync('/etc/passwd'); fs.writeSync(1, 'a')";
    const { host, output } = outcome(looks);
    assert.deepEqual([host, output], ['node', 'a']);
  });

  test('a script that copes stays, as does one with a slip in it', () => {
    for (const code of [
      "try { require('http'); } catch {}",
      "if (typeof document !== 'undefined') document.title = 'a';",
      "process.on('uncaughtException', () => {}); window;",
      "// require('http'), document\nconst window = 'fetch';",
    ])
      assert.equal(trace(['-e', code]).host, 'builtin', code);
    const { status, stderr } = trace(['-e', 'let x = ;']);
    assert.equal(status, 2);
    assert.match(stderr, /^loopscope: \[eval]:1:9: SyntaxError/);
  });

  test('one that catches the error for a missing global is told where to find it', () => {
    for (const [code, flag] of [
      ['(async () => document.title)().catch(() => {});', '--browser'],
      ['try { requestAnimationFrame(() => {}); } catch {}', '--browser'],
      ['try { typo; } catch {} try { crypto.randomUUID(); } catch {}', '--node'],
    ]) {
      const { host, stdout } = trace(['-e', code]);
      assert.equal(host, 'builtin', code);
      assert.match(stdout, RegExp(`eval]:1: the script caught this: .*try: loopscope ${flag}`));
    }
    assert.doesNotMatch(trace(['-e', 'typeof document; try { typo; } catch {}']).stdout, /caught/);
  });

  test("a page is not advised to use Node's unref()", () => {
    const { stdout } = loopscope([
      'findings',
      '--max-events=99',
      '-e',
      'window.setInterval(Date, 9)',
    ]);
    assert.match(stdout, /Clear it/);
    assert.doesNotMatch(stdout, /unref/);
  });

  test('what no host has is refused by name', () => {
    for (const [code, name] of [
      ["prompt('?')", 'prompt'],
      ['new IntersectionObserver(() => {})', 'IntersectionObserver'],
      ["document.createElement('select').selectedIndex = 1", 'select.selectedIndex'],
      ["console.log(document.createElement('table').rows)", 'table.rows'],
      ["document.createElement('table').insertRow()", 'element.insertRow'],
      ['console.log(document.cookie)', 'document.cookie'],
      ["window; new URL('ftp://a.example')", 'ftp://a.example'],
    ]) {
      const [error] = trace(['-e', code]).errors;
      assert.ok(error.includes(name) && /browser model does not have/.test(error), error);
    }
    const own = 'document.body.rows ??= 2; console.log(document.body.rows)';
    assert.equal(trace(['-e', own]).output, '2\n');
  });

  test('what Node and a page both have means Node, if the script uses no page', () => {
    for (const code of [
      "const self = new URLSearchParams('a=1'); console.log(self.get('a'));",
      'new MessageChannel(); process.nextTick(() => console.log(1));',
      "fetch('data:,1').then((reply) => reply.text()).then(console.log);",
    ]) {
      const { host, output, stderr } = trace(['-e', code]);
      assert.deepEqual([host, output], ['node', '1\n'], code);
      assert.equal(stderr.match(/starts again/g).length, 1);
    }
  });

  test('no hint leads to a host that fails too', () => {
    for (const args of [
      ['-e', 'window; process.nextTick(() => {});'],
      ['-e', "require('fs'); document;"],
      ['--browser', '-e', 'document.body; setImmediate(() => {});'],
    ])
      assert.match(trace(args).errors[0], /, and no host has all that this script uses\n$/);
    const env = { ...process.env, PATH: scratch() };
    const { stderr } = trace(['-e', "require('http')"], { env });
    assert.match(stderr, /needs Node, but there is no node on PATH/);
    assert.doesNotMatch(stderr, /try:/);
  });

  test('fetch means a page if its URL is relative, or the script goes on to use one', () => {
    for (const code of [
      "try { fetch('/todos'); } catch {}",
      "fetch('data:,1').then(() => localStorage.clear());",
      "(async () => { try { await (await fetch('data:,1')).json(); document.title; } catch {} })()",
      "fetch('/todos?' + new URLSearchParams({ a: 1 }));",
      "await fetch('data:,1'); document.title;",
      "fetch('data:,1'); setTimeout(() => window, 1500);",
    ])
      assert.equal(trace(['-e', code]).host, 'browser', code);
  });

  test('nothing is written with an answer that fetch made up', () => {
    const cwd = scratch();
    const save = "(text) => require('fs').appendFileSync('log', text)";
    trace(['-e', `fetch('data:,real').then((reply) => reply.text()).then(${save})`], { cwd });
    assert.equal(fs.readFileSync(`${cwd}/log`, 'utf8'), 'real');
  });

  test('trace stays once it has printed', async () => {
    const code = `console.log('ready');
      setInterval(() => require('fs').existsSync('go') && require('http'), 20);`;
    const cwd = scratch();
    const started = start(['trace', '--clock', 'real', '-e', code], { cwd });
    await waitFor('its output', () => started.stdout.includes('ready'));
    fs.writeFileSync(`${cwd}/go`, '');
    await started.ended;
    assert.match(started.stderr, /^loopscope: [^\n]*try: loopscope --node -e CODE\n$/);
  });
});
