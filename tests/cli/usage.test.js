'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, root, scratch } = require('../support/loopscope');

const cwd = scratch({
  'app.js': 'console.log(process.argv.slice(2).join("|"))',
  'big.js': ' '.repeat(2 << 20),
  'folder/a.js': '',
});
const help = loopscope(['--help']).stdout;
const flags = [...new Set(help.match(/(?<=^ {2}(?:-\w, )?)--[a-z-]+/gm))];
const commands = [...help.matchAll(/^ {2}loopscope ([a-z]+) FILE/gm)].map((match) => match[1]);

const refusals = [
  [['trace', 'missing.js'], /cannot read missing\.js: No such file/],
  [['run', 'folder'], /cannot read folder: Is a directory/],
  [['trace', '--frobnicate', 'app.js'], /unknown option --frobnicate/],
  [['trace', 'app.js', '--clock'], /--clock needs a value/],
  [['trace', 'app.js', '--clock', 'sundial'], /virtual\|real, not 'sundial'/],
  [['trace', 'app.js', '--max-events', '-1'], /--max-events takes a number/],
  [['trace', 'app.js', '--max-time', 'nan'], /--max-time takes a number/],
  [['trace', 'app.js', '--json=yes'], /--json takes no value/],
  [['run', 'app.js', '--json'], /--json does not apply to run/],
  [['run', 'app.js', 'extra'], /unexpected argument 'extra'.*after --/],
  [['trce', 'app.js'], /trce is neither a command nor a file/],
  [['help'], /help is neither a command nor a file/],
  [['--play'], /needs a terminal; name a FILE/],
  [['trace'], /usage: loopscope trace FILE/],
  [['why', 'app.js'], /usage: loopscope why FILE A \[B\]/],
  [['trace', '--', 'npm', 'test'], /add --node/],
  [['trace', 'app.js', '--node', '--browser'], /choose one/],
  [['trace', 'app.js', '--click', 'go'], /--click needs --browser/],
  [['trace', 'app.js', '--schedule', 'default', '--clock', 'real'], /--schedule needs/],
  [['trace', 'app.js', '--schedule', '?'], /schedule/],
  [['record', 'app.js'], /-o OUT\.loop/],
  [['record', 'app.js', '-o', '-'], /give -o the name of a file/],
  [['record', 'app.js', '-o', 'app.html'], /use `loopscope export`/],
  [['record', 'app.js', '-o', 'app.js'], /not a recording, so it will not be overwritten/],
  [['record', 'app.js', '-o', 'no/such/x.loop'], /cannot write no\/such\/x\.loop/],
  [['export', 'app.js', '-o', 'x.svg', '--size', '80'], /--size takes/],
  [['trace', 'big.js', '--max-script', '1'], /over the limit of 1 MB.*--max-script/],
  [['trace', '/dev/zero'], /over the limit of 16 MB/],
  [['trace', '\x1b[2J.js'], /cannot read ␛\[2J\.js/],
];
for (const [args, message] of refusals) {
  test(`refuses ${JSON.stringify(args)} in one line`, () => {
    const { status, stdout, stderr } = loopscope(args, { cwd });
    assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
    assert.match(stderr, /^loopscope: .*\n$/);
    assert.match(stderr, message);
  });
}

test('options go anywhere before --, and the rest is the script’s', () => {
  const args = ['--clock', 'real', 'run', 'app.js', '--detail=tasks', '--', '--json', '', 'a b'];
  assert.equal(loopscope(args, { cwd }).stdout, '--json||a b\n');
});

test('-e and - stand for a file', () => {
  assert.equal(loopscope(['run', '-e', 'console.log(6 * 7)']).stdout, '42\n');
  assert.equal(loopscope(['run', '-'], { input: 'console.log(6 * 7)' }).stdout, '42\n');
  assert.equal(loopscope(['run', '-e', 'process.exit(5)']).status, 5);
});

test('with no terminal the viewer acts as trace', () => {
  const traced = loopscope(['trace', 'app.js'], { cwd }).stdout;
  assert.match(traced, /main script/);
  assert.equal(loopscope(['app.js'], { cwd }).stdout, traced);
});

test('help fits 80 columns, for every command', () => {
  assert.ok(commands.length >= 8);
  for (const command of commands) {
    const { status, stdout } = loopscope([command, '--help']);
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`^Usage: loopscope ${command} `));
    for (const line of (stdout + help).split('\n')) assert.ok(line.length < 80, line);
  }
  assert.match(loopscope(['--version']).stdout, /^loopscope \d+\.\d+\.\d+/);
});

test('the man page, the completions and docs/commands.md have every command and option', () => {
  assert.ok(flags.length >= 30);
  const texts = ['man', 'bash', 'zsh'].map((format) => loopscope(['--manual', format]).stdout);
  texts.push(fs.readFileSync(path.join(root, 'docs', 'commands.md'), 'utf8'));
  for (const [place, text] of texts.entries()) {
    const missing = [...flags, ...commands].filter(
      (word) => !text.replaceAll('\\-', '-').includes(word),
    );
    assert.deepEqual(missing, [], `text ${place}`);
  }
});

test('bash completes commands, their own options, and choices', () => {
  const script = loopscope(['--manual', 'bash']).stdout;
  const complete = (...words) => {
    const call = 'COMP_WORDS=(loopscope "$@"); COMP_CWORD=$#; _loopscope; echo "${COMPREPLY[*]}"';
    return execFileSync('bash', ['-c', script + call, 'bash', ...words], { cwd })
      .toString()
      .trim();
  };
  assert.equal(complete('exp'), 'explore export');
  assert.equal(complete('why', '--re'), '--require-guaranteed');
  assert.equal(complete('run', '--re'), '');
  assert.equal(complete('diff', '--against', ''), 'node browser');
  assert.equal(complete('diff', '--against', '='), 'node browser');
  assert.equal(complete('--clock', '=', 'r'), 'real');
});
