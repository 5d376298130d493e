// Whatever Node 24 has and the built-in loop lacks, be it a member or an option, points to --node.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, scratch } = require('../support/loopscope');
const { listCases } = require('./list');

const [{ file, outputFile }] = listCases('members');

/** From the lines "object: member member…". */
function parseMembers(text) {
  const lines = text.trim().split('\n');
  return new Map(lines.map((line) => line.split(': ')).map(([a, b]) => [a, b.split(' ')]));
}

const inNode = parseMembers(fs.readFileSync(outputFile, 'utf8'));
const here = parseMembers(loopscope(['run', file, '--', 'with-absent']).stdout);
const has = (object, name) =>
  [name, `${name.replace('()', '')}?`].some((each) => here.get(object).includes(each));
const lacking = (object) => inNode.get(object).filter((name) => !has(object, name));

test("each public member of Node's modules and objects is there, or is known to be missing", () => {
  const objects = [...inNode.keys()].filter((object) => object !== 'globals');
  assert.deepEqual(
    objects.flatMap((object) => lacking(object).map((name) => `${object}: ${name}`)),
    [],
  );
});

test("each of Node's globals is there, or points to --node", () => {
  const script = `process.on('uncaughtException', () => {});
    ${lacking('globals').map((name) => `setImmediate(() => ${name})`)}`;
  const { stdout } = loopscope(['trace', '--json', '-e', script]);
  for (const name of lacking('globals')) assert.match(stdout, RegExp(`does not have ${name}; try`));
});

test('an uncaught refusal is one line, with its place and the command', () => {
  const cwd = scratch({ 'a.js': "const fs = require('fs');\nfs.createReadStream('x');" });
  const { status, stderr } = loopscope(['run', 'a.js'], { cwd });
  assert.equal(status, 1);
  const hint = 'the built-in loop does not have fs.createReadStream; try: loopscope --node a.js';
  assert.equal(stderr, `a.js:2: ${hint}\n`);
});

const runModule = (text) => loopscope(['run', 'a.mjs'], { cwd: scratch({ 'a.mjs': text }) });
const PRELUDE = "import fs from 'fs'; import net from 'net'; import * as util from 'util';";

test('a feature test of a missing member takes its other branch, and nothing is said', () => {
  const { status, stdout, stderr } = runModule(`${PRELUDE}
    process.stdout.setDefaultEncoding?.('utf8');
    process.setSourceMapsEnabled?.(true);
    if (util.toUSVString) util.toUSVString('');
    util.promisify(fs.cp);
    console.log(!!process.features?.typescript, new net.Socket().readableAborted);`);
  assert.deepEqual([status, stdout, stderr], [0, 'false undefined\n', '']);
});

for (const [what, code] of [
  ['filehandle.on', "const handle = await fs.promises.open('a.mjs'); handle.on('close', () => {})"],
  [
    'server[Symbol.asyncDispose]',
    'const server = net.createServer(); server[Symbol.asyncDispose]()',
  ],
  ['process.features', 'process.features.typescript'],
  ['process.setuid', 'const { setuid } = process; setuid(0)'],
  ['fs.FileReadStream', 'class A extends fs.FileReadStream {}'],
]) {
  test(`a TypeError that follows from ${what} is one line`, () => {
    const { status, stderr } = runModule(`${PRELUDE}\n${code}`);
    const hint = `the built-in loop does not have ${what}; try: loopscope --node a.mjs`;
    assert.deepEqual([status, stderr], [1, `a.mjs:2: ${hint}\n`]);
  });
}

test('a TypeError that only may follow from a missing member is shown whole', () => {
  const renamed = runModule('const has = process.features;\nhas.typescript');
  assert.match(renamed.stderr, /TypeError[^]*a\.mjs:1: this may be .* process\.features; try/);
  const imported = runModule("import { constants } from 'os';\nconstants.signals");
  assert.match(imported.stderr, /TypeError[^]*this may be .* os\.constants; try/);
  assert.doesNotMatch(runModule(`${PRELUDE} null.a`).stderr, /--node/);
  assert.doesNotMatch(runModule(`${PRELUDE} fs.nothing()`).stderr, /--node/);
});

/** What the hint names, and the code that earns it. `port` is that of the script's own server. */
const REFUSED = [
  ['fs.promises.opendir', "fs.promises.opendir('.')"],
  ['net.BlockList', 'new net.BlockList()'],
  ['net.BlockList', 'new (class extends net.BlockList {})()'],
  ['process.stdin', 'process.stdin'],
  ['process.stdout.cork', 'process.stdout.cork()'],
  ['the bigint option', "fs.statSync('.', { bigint: true })"],
  ['from an iterable', "fs.promises.writeFile('kept', ['a'])"],
  ['from an iterable', "handle.writeFile(['a'])"],
  ['paths that are not UTF-8', 'fs.unlinkSync(Buffer.of(0xff))'],
  ["empty 'dir/.'", "fs.rmSync('dir/.', { recursive: true })"],
  ["empty 'link/'", "(fs.symlinkSync('dir', 'link'), fs.rmdirSync('link/', { recursive: true }))"],
  ['the encoding option', "fs.readdirSync('.', { recursive: true, encoding: 'hex' })"],
  ['home-made AbortSignal', "fs.promises.writeFile('kept', '', { signal: { get aborted() {} } })"],
  ['URL, except for naming files', "fs.unlinkSync(new URL('a\\\\b', import.meta.url))"],
  ['the onread option', 'net.connect({ port, host, onread: {} })'],
  ['the lookup option', "net.connect({ port, host: 'localhost', lookup() {} })"],
  ['the family option', "net.connect({ port, host: 'localhost', family: 6 })"],
  ['the localAddress option', 'net.connect({ port, host, localAddress: host })'],
  ['the localPort option', 'net.connect({ port, host, localPort: 40000 })'],
  ['the fd option', 'new net.Socket({ fd: handle.fd })'],
  ['the readable option', 'new net.Socket({ readable: false })'],
  ['the blockList option', 'net.createServer({ blockList: {} })'],
  ['the fd option', 'net.createServer().listen({ fd: handle.fd })'],
  ['the reusePort option', 'net.createServer().listen({ port, host, reusePort: true })'],
  ['the writableAll option', "net.createServer().listen({ path: 's', writableAll: true })"],
  ['a NUL', "net.createServer().listen('s\\0')"],
  ['the paths option', "require.resolve('./kept', { paths: ['.'] })"],
  ['the windows option', "require('url').pathToFileURL('a', { windows: true })"],
  ['the skipPrototype option', "require('util').isDeepStrictEqual(1, 1, true)"],
  [
    'the modifyPrototype option',
    "require('util').deprecate(Map, '', 'A', { modifyPrototype: false })",
  ],
  ['the diff option', "new (require('assert').AssertionError)({ diff: 'full' })"],
];

test('what is not honoured is refused, before it touches a file', () => {
  const script = `
    import { once } from 'events';
    import fs from 'fs';
    import { createRequire } from 'module';
    import net from 'net';
    const require = createRequire(import.meta.url);
    const handle = await fs.promises.open('kept', 'r+');
    const host = '127.0.0.1';
    const server = net.createServer().listen(0, host);
    await once(server, 'listening');
    const { port } = server.address();
    for (const act of [${REFUSED.map(([, code]) => `async () => ${code}`)}]) {
      await act().then(() => console.log('passed'), (error) => console.log(error.message));
    }
    process.exit();`;
  const files = { kept: 'mine', 'dir/kept': 'mine', '\ufffd': 'mine', 'a\\b': 'mine' };
  const cwd = scratch({ 'a.mjs': script, ...files });
  const { stdout, stderr } = loopscope(['run', 'a.mjs'], { cwd });
  const lines = stdout.split('\n');
  for (const [i, [what, code]] of REFUSED.entries()) {
    const isHint = lines[i]?.includes(what) && lines[i].endsWith('try: loopscope --node a.mjs');
    assert.ok(isHint, `${code} gave: ${lines[i] || stderr}`);
  }
  for (const name of Object.keys(files)) {
    assert.equal(fs.readFileSync(path.join(cwd, name), 'utf8'), 'mine');
  }
});

test('every built-in module can be imported whole, and nothing is said', () => {
  const names = [...inNode.keys()].filter((name) => /^[a-z_/]+$/.test(name));
  const modules = names.filter((name) => require('node:module').isBuiltin(name));
  const script = modules.map((name, i) => `import * as m${i} from '${name}';`).join('\n');
  const { status, stderr } = loopscope(['run', 'a.mjs'], { cwd: scratch({ 'a.mjs': script }) });
  assert.deepEqual([status, stderr], [0, '']);
});
