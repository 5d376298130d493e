// The trace has the bytes that the program writes, however it writes them.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { describe, it } = require('node:test');
const { loopscope, outputOf, scratch, traceEvents } = require('../support/loopscope.js');
const { cleanEnv, needsProbe, traceNode } = require('./support.js');

const FOUR_LINES = `const fs = require('node:fs');
fs.writevSync(1, [Buffer.from('one\\n')]);
require('node:child_process').spawnSync('echo', ['two'], { stdio: 'inherit' });
const euro = Buffer.from('€\\n');
process.stdout.write(euro.subarray(0, 1));
process.stdout.write(euro.subarray(1));
fs.write(1, Buffer.from('xxfour\\nXX'), { offset: 2, length: 5 }, () => {});`;

/** Each is the body of an async function, which writes to `fd` or `stream`, or opens `path`. */
const WAYS = {
  'synchronous writes': `
    fs.writeSync(fd, 'text');
    fs.writeSync(fd, '68657821', null, 'hex');
    fs.writeSync(fd, 'ab', undefined, 'utf16le');
    fs.writeSync(fd, bytes, 2);
    fs.writeSync(fd, bytes, 2, 3);
    fs.writeSync(fd, bytes, null, 3);
    fs.writeSync(fd, bytes, { offset: 4, length: 2 });
    fs.writeSync(fd, bytes, 0, 0);
    fs.writeSync(fd, wide, 1, 2);
    fs.writeSync(fd, view);
    fs.writevSync(fd, [bytes, wide, view]);
    fs.writeFileSync(fd, 'file');
    fs.writeFileSync(fd, 'YmFzZQ==', 'base64');
    fs.writeFileSync(fd, wide);
    fs.appendFileSync(fd, 'append', { encoding: 'latin1' });
    try { fs.writeSync(fd, bytes, 99); } catch {}`,
  'writes with a callback': `
    await call(fs.write, fd, 'text');
    await call(fs.write, fd, '68657821', null, 'hex');
    await call(fs.write, fd, bytes);
    await call(fs.write, fd, bytes, 2);
    await call(fs.write, fd, bytes, 2, 3, null);
    await call(fs.write, fd, bytes, { length: 2 });
    await call(fs.write, fd, wide, { offset: 1, length: 2 });
    await call(fs.writev, fd, [bytes, wide, view]);
    await call(fs.writeFile, fd, 'file');
    await call(fs.appendFile, fd, view);
    await call(fs.writeFile, fd, 'long'.repeat(100000));`,
  streams: `
    stream.write('text');
    for (const encoding of ['latin1', 'ascii', 'utf16le', 'hex', 'base64']) stream.write('4142', encoding);
    stream.write(new Uint8Array(bytes));
    for (const parts of [[bytes, bytes], ['é', bytes, 'b']]) {
      stream.cork();
      for (const part of parts) stream.write(part);
      stream.uncork();
    }
    const own = fs.createWriteStream('', { fd, autoClose: false });
    own.write('a'); own.write('b'); own.write(bytes);
    await new Promise((done) => own.end(done));`,
  'a path': `
    fs.appendFileSync(path, 'sync');
    fs.appendFileSync(path, bytes);
    await call(fs.appendFile, path, 'callback');
    fs.writeFileSync('other', bytes);
    await fs.promises.appendFile(path, 'promise');
    await fs.promises.writeFile('other', 'not output');
    const handle = await fs.promises.open(path, 'a');
    await handle.write('68657821', null, 'hex');
    await handle.writev([bytes, view]);
    await handle.close();
    await call(fs.writeFile, 'other', 'not output');
    await new Promise((done) => fs.createWriteStream(path, { flags: 'a' }).end('stream', done));`,
  'split characters': `
    for (const byte of Buffer.from('é€😀')) fs.writeSync(fd, Buffer.of(byte));
    stream.write(Buffer.of(0xe2, 0x82));
    fs.writeSync(3 - fd, 'between');
    await call(setImmediate);
    stream.write(Buffer.of(0xac, 0xe2));
    stream.write('broken');
    stream.write(Buffer.of(0xf0, 0x9f));`,
  children: `
    const say = (word) => \`printf \${word} >&\${fd}\`;
    child.execSync(say('exec'), { stdio: 'inherit' });
    child.spawnSync('printf', ['number'], { stdio: ['ignore', fd, 'ignore'] });
    child.spawnSync('printf', ['piped']);
    stream.write('parent');`,
};

const program = (body, fd, name) => `const fs = require('fs'), child = require('child_process');
  const [fd, path] = [${fd}, '/dev/${name}'];
  // Made only if it is used: it leaves a pipe non-blocking, and a long write then fails.
  Object.defineProperty(globalThis, 'stream', { get: () => process.${name} });
  const bytes = Buffer.from('0123456789').subarray(1);
  const wide = new Uint16Array([0x4241, 0x4443, 0x4645]).subarray(1);
  const view = new DataView(wide.buffer, 1, 3);
  const call = (start, ...args) => new Promise((done) => start(...args, done));
  (async () => {${body}})();`;

/** What plain Node writes to one descriptor, which is a file. */
function plainOutput(source, fd) {
  const script = `node app.js ${fd}>>out ${3 - fd}>/dev/null && cat out`;
  const cwd = scratch({ 'app.js': source });
  const { status, stdout } = spawnSync('sh', ['-c', script], { cwd, env: cleanEnv() });
  assert.equal(status, 0);
  return String(stdout);
}

describe('output', needsProbe, () => {
  for (const [way, body] of Object.entries(WAYS)) {
    ['stdout', 'stderr'].forEach((name, index) => {
      it(`by ${way} to ${name}`, () => {
        const source = program(body, index + 1, name);
        const events = traceEvents(['--node', 'app.js'], {
          cwd: scratch({ 'app.js': source }),
          env: cleanEnv(),
        });
        assert.equal(outputOf(events, name), plainOutput(source, index + 1));
      });
    });
  }

  it('is listed line by line, with a split character whole', () => {
    const cwd = scratch({ 'app.js': FOUR_LINES });
    const { stdout } = loopscope(['trace', '--node', 'app.js'], { cwd });
    assert.deepEqual(stdout.match(/(?<=\| ).*/g), ['one', 'two', '€', 'four']);
  });

  it('that a full pipe cuts short is traced once', () => {
    const { events } = traceNode({
      'app.js': `process.stderr;
        (function write(bytes) {
          require('fs').write(2, bytes, (error, count) => {
            if (error || count < bytes.length) write(bytes.subarray(error ? 0 : count));
          });
        })(Buffer.alloc(1e6, 'abc'));`,
    });
    assert.ok(outputOf(events, 'stderr') === Buffer.alloc(1e6, 'abc').toString());
  });

  it('of a synchronous child survives a redirection, and the stop of the run', () => {
    const script = 'echo one; echo two >/dev/stdout; kill -INT $OURS; sleep 60';
    const cwd = scratch({
      'app.js': `const env = { ...process.env, OURS: process.ppid };
        require('child_process').execSync(${JSON.stringify(script)}, { env, stdio: 'inherit' });`,
    });
    const events = traceEvents(['--node', 'app.js'], { cwd, env: cleanEnv() });
    assert.deepEqual([outputOf(events), events.at(-1).reason], ['one\ntwo\n', 'stopped']);
  });

  it('of a child still reaches whoever reads it', () => {
    const cwd = scratch({
      'app.js': `require('child_process').execSync('echo out; echo err >&2', { stdio: 'inherit' });`,
    });
    const run = loopscope(['run', '--node', 'app.js'], { cwd });
    assert.deepEqual([run.stdout, run.stderr], ['out\n', 'err\n']);
    const script = 'node app.js 2>&1 >/dev/null | cat >copy';
    traceEvents(['--node', '--', 'sh', '-c', script], { cwd, env: cleanEnv() });
    assert.equal(require('node:fs').readFileSync(`${cwd}/copy`, 'utf8'), 'err\n');
  });
});
