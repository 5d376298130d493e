'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const {
  binary,
  loopscope,
  outputOf,
  parseLines,
  root,
  scratch,
  traceEvents,
} = require('../support/loopscope');

const script = `require('fs').appendFileSync('ran', 'x');
setTimeout(function foo() { console.log('日本語', Math.PI); }, 20);
(async function job() { await null; console.error('job'); })();`;

function recorded() {
  const cwd = scratch({ 'app.js': script });
  assert.equal(loopscope(['record', 'app.js', '-o', 'app.loop'], { cwd }).status, 0);
  return { cwd, bytes: fs.readFileSync(path.join(cwd, 'app.loop')) };
}

function open(bytes) {
  return loopscope(['trace', '--json', 'x.loop'], { cwd: scratch({ 'x.loop': bytes }) });
}

function crc32(bytes) {
  return require('node:zlib').gzipSync(bytes).subarray(-8, -4);
}

test('a recording gives its script’s trace, without the script and without running it', () => {
  const { cwd, bytes } = recorded();
  const live = traceEvents(['app.js'], { cwd });
  fs.rmSync(path.join(cwd, 'app.js'));
  fs.rmSync(path.join(cwd, 'ran'));
  assert.deepEqual(traceEvents(['app.loop'], { cwd }), live);
  assert.deepEqual(traceEvents(['-'], { cwd, input: bytes }), live);
  fs.renameSync(path.join(cwd, 'app.loop'), path.join(cwd, 'attachment.txt'));
  assert.deepEqual(traceEvents(['attachment.txt'], { cwd }), live);
  assert.deepEqual(fs.readdirSync(cwd), ['attachment.txt']);
});

// These files are never made again: they stand for the ones that people have kept.
for (const name of ['v1-builtin', 'v1-browser', 'v1-node']) {
  test(`${name}.loop opens whole`, () => {
    const stem = path.join(root, 'tests', 'recordings', name);
    const kept = parseLines(fs.readFileSync(`${stem}.jsonl`, 'utf8'));
    const events = traceEvents([`${stem}.loop`]);
    assert.equal(outputOf(events), fs.readFileSync(`${stem}.out`, 'utf8'));
    assert.equal(events.length, kept.length);
    kept.forEach((event, index) => assert.deepEqual({ ...events[index], ...event }, events[index]));
  });
}

test('a cut recording opens up to its last whole event, and says so', () => {
  const { bytes } = recorded();
  const whole = parseLines(open(bytes).stdout);
  const { status, stdout, stderr } = open(bytes.subarray(0, -60));
  const events = parseLines(stdout);
  assert.equal(status, 0);
  assert.match(stderr, /cut off/);
  assert.equal(events.pop().reason, 'cut');
  assert.ok(events.length > whole.length - 15 && events.length < whole.length);
  assert.deepEqual(events, whole.slice(0, events.length));
});

test('a damaged or newer recording is refused with the reason', () => {
  const { bytes } = recorded();
  const flipped = Buffer.from(bytes);
  flipped[bytes.length >> 1] ^= 1;
  const version = Buffer.from([99, 0, 0, 0]);
  const newer = Buffer.concat([bytes.subarray(0, 8), version, crc32(version), bytes.subarray(16)]);
  for (const [file, reason] of [
    [flipped, /x\.loop is damaged.*checksum/],
    [newer, /format version 99, and this loopscope reads up to 2/],
    [bytes.subarray(0, 20), /cut off before its first event/],
    ['', /is empty/],
    [script, /is not a loopscope recording/],
  ]) {
    const { status, stdout, stderr } = open(file);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
    assert.match(stderr, reason);
  }
});

test('what has to run the script refuses a recording', () => {
  const { cwd } = recorded();
  for (const args of [
    ['run'],
    ['explore'],
    ['diff', '--against', 'node'],
    ['trace', '--schedule', 'default'],
    ['trace', '--browser'],
    ['findings', '--node'],
    ['record', '--until-fail', '2', '-o', 'y.loop'],
  ]) {
    const { status, stderr } = loopscope([...args, 'app.loop'], { cwd });
    assert.equal(status, 2);
    assert.match(stderr, /has to run the script, and app\.loop is a recording/);
  }
});

test('a failed save leaves the old file as it was', () => {
  const { cwd, bytes } = recorded();
  const big = 'for (let i = 0; i < 3000; i++) console.log("x".repeat(999))';
  const limited = 'ulimit -f 2500; exec "$0" record -o app.loop -e "$1"';
  const { status, stderr } = spawnSync('bash', ['-c', limited, binary, big], {
    cwd,
    encoding: 'utf8',
  });
  assert.equal(status, 2);
  assert.match(stderr, /cannot write .*app\.loop: File too large/);
  assert.deepEqual(fs.readFileSync(path.join(cwd, 'app.loop')), bytes);
  assert.deepEqual(fs.readdirSync(cwd).sort(), ['app.js', 'app.loop', 'ran']);
});

test('a file that is no recording is not overwritten, whatever its name', () => {
  const cwd = scratch({ 'app.js': '1', 'text.loop': 'mine' });
  fs.symlinkSync('app.js', path.join(cwd, 'link.loop'));
  const code = 'require("fs").writeFileSync("made.loop", "mine")';
  for (const [out, kept] of [
    ['app.js', '1'],
    ['link.loop', '1'],
    ['text.loop', 'mine'],
    ['made.loop', 'mine'],
  ]) {
    const { status, stderr } = loopscope(['record', '-e', code, '-o', out], { cwd });
    assert.equal(status, 2);
    assert.match(stderr, /is not a recording, so it will not be overwritten/);
    assert.equal(fs.readFileSync(path.join(cwd, out), 'utf8'), kept);
  }
});

test('a recording that cannot be read to its end does not replace itself', () => {
  const cwd = scratch();
  const big = 'for (let i = 0; i < 3000; i++) console.log("x".repeat(999))';
  assert.equal(loopscope(['record', '-e', big, '-o', 'big.loop'], { cwd }).status, 0);
  const bytes = fs.readFileSync(path.join(cwd, 'big.loop'));
  const env = { ...process.env, TMPDIR: path.join(cwd, 'missing') };
  const { status, stderr } = loopscope(['record', 'big.loop', '-o', './big.loop'], { cwd, env });
  assert.equal(status, 2);
  assert.match(stderr, /big\.loop is kept as it was/);
  assert.ok(bytes.equals(fs.readFileSync(path.join(cwd, 'big.loop'))));
});

const UNLOADED = {
  'missing.js': 'process.on("exit", () => console.log("bye")); require("./nowhere")',
  'late.js': 'setTimeout(() => require("no-such-package"))',
  'missing.mjs': 'import "./nowhere.js"',
  'dynamic.mjs': 'await import("./nowhere.js")',
  'builtin.js': 'require("node:nowhere")',
  'unparsed.js': 'let x = ;',
  'unparsed.mjs': 'let x = ;',
  'requires.js': 'require("./unparsed.js")',
  'imports.mjs': 'import "./unparsed.mjs"',
  'unexported.mjs': 'import { nothing } from "node:fs"',
  'data.js': 'require("./unparsed.json")',
  'data.mjs': 'await import("./unparsed.json", { with: { type: "json" } })',
  'addon.js': 'require("./broken.node")',
};
const UNLOADABLE = { 'unparsed.json': '{', 'broken.node': 'no addon' };
for (const host of [[], ['--node'], ['--browser']]) {
  const skip = host[0] === '--node' && parseInt(process.versions.node) < 20;

  test(`a script that cannot load its code keeps a good recording ${host}`, { skip }, () => {
    const { bytes } = recorded();
    const cwd = scratch({ ...UNLOADED, ...UNLOADABLE, 'good.loop': bytes });
    for (const name of Object.keys(UNLOADED)) {
      const { status, stderr } = loopscope(['record', ...host, name, '-o', 'good.loop'], { cwd });
      assert.equal(status, 2, `${name}: ${stderr}`);
      assert.match(stderr, /good\.loop is kept as it was/);
      assert.ok(bytes.equals(fs.readFileSync(path.join(cwd, 'good.loop'))), name);
    }
  });

  test(
    `any other failure is recorded, as is that one where nothing is lost ${host}`,
    { skip },
    () => {
      const cwd = scratch({
        ...UNLOADED,
        'json.js': 'JSON.parse("{")',
        'eval.js': 'eval("{")',
        'body.mjs': 'import "./json.js"',
      });
      for (const name of ['late.js', 'missing.js', 'json.js', 'eval.js', 'body.mjs']) {
        const { status, stderr } = loopscope(['record', ...host, name, '-o', 'a.loop'], { cwd });
        assert.equal(status, 0, `${name}: ${stderr}`);
        assert.equal(traceEvents(['a.loop'], { cwd })[0].file, name);
      }
    },
  );
}

test('--until-fail keeps a good recording from a script that cannot load its code', () => {
  const { cwd, bytes } = recorded();
  const code = 'process.on("exit", () => console.log("bye")); require("http")';
  const args = ['record', '--builtin', '-e', code, '--until-fail', '2', '-o', 'app.loop'];
  const { status, stderr } = loopscope(args, { cwd });
  assert.equal(status, 2);
  assert.match(stderr, /http.*--node[^]*app\.loop is kept/);
  assert.ok(bytes.equals(fs.readFileSync(path.join(cwd, 'app.loop'))));
});

test('--until-fail names what the built-in loop lacks, and checks both files first', () => {
  const cwd = scratch({ 'b.pass.loop/kept': '' });
  const hunt = (out) =>
    loopscope(['record', '-e', 'require("http")', '--until-fail', '2', '-o', out], { cwd });
  assert.match(hunt('a.loop').stderr, /needs the module 'http', so it starts again on Node/);
  assert.match(hunt('b.loop').stderr, /^loopscope: cannot write b\.pass\.loop/);
});

test('--until-fail keeps a failing and a passing run, and prints how to compare them', () => {
  const flaky = `const fs = require('fs'); fs.appendFileSync('count', 'x');
    const fails = fs.readFileSync('count').length === 3;
    setTimeout(function check() { console.log(fails ? 'bad' : 'good'); process.exitCode = +fails; });`;
  const cwd = scratch({ 'flaky.js': flaky });
  const hunt = loopscope(['record', 'flaky.js', '--until-fail', '9', '-o', 'my run.loop'], { cwd });
  assert.equal(hunt.status, 1);
  assert.match(hunt.stderr, /run 3 of 9/);
  assert.match(
    hunt.stdout,
    /1 of 3 runs failed[^]*loopscope diff 'my run.pass.loop' 'my run.loop'/,
  );
  assert.equal(outputOf(traceEvents(['my run.loop'], { cwd })), 'bad\n');
  assert.equal(outputOf(traceEvents(['my run.pass.loop'], { cwd })), 'good\n');
  assert.equal(loopscope(['diff', 'my run.pass.loop', 'my run.loop'], { cwd }).status, 1);

  const calm = loopscope(['record', 'flaky.js', '--until-fail', '2', '-o', 'calm.loop'], { cwd });
  assert.equal(calm.status, 0);
  assert.match(calm.stdout, /0 of 2 runs failed/);
});

test('--until-fail gives each run the whole of a file on standard input', () => {
  const cwd = scratch({ 'in.txt': 'text' });
  const code = 'process.exitCode = require("fs").readFileSync(0, "utf8") === "text" ? 0 : 1';
  const args = ['record', '-e', code, '--until-fail', '3', '-o', 'in.loop'];
  const stdio = [fs.openSync(path.join(cwd, 'in.txt')), 'pipe', 'pipe'];
  assert.match(loopscope(args, { cwd, stdio, input: undefined }).stdout, /0 of 3 runs failed/);
  assert.match(loopscope(args, { cwd, input: 'text' }).stderr, /shared a pipe as standard input/);
});
