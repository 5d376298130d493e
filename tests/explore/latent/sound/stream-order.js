'use strict';
// A stream gives its bytes in order, all of them before 'end', and 'close' last; so does each stage
// of a pipeline, whose callback comes after the last write.
const fs = require('node:fs');
const zlib = require('node:zlib');
const { Writable, pipeline } = require('node:stream');

const broken = [];
function expect(what, actual, wanted) {
  if (String(actual) !== String(wanted)) broken.push(`${what}: ${String(actual).slice(0, 80)}`);
}

const source = fs.readFileSync(__filename, 'latin1');
const events = [];
let read = '';
const input = fs.createReadStream(__filename, { encoding: 'latin1', highWaterMark: 400 });
for (const name of ['open', 'ready', 'end', 'close']) input.on(name, () => events.push(name));
input.on('data', (chunk) => {
  read += chunk;
  if (events.at(-1) !== 'data') events.push('data');
});

let piped = '';
let atCallback;
const sink = new Writable({
  write(chunk, encoding, done) {
    piped += chunk.toString('latin1');
    setImmediate(done);
  },
});
const again = fs.createReadStream(__filename, { highWaterMark: 600 });
pipeline(again, zlib.createGzip(), zlib.createGunzip(), sink, (error) => (atCallback = error ?? piped));

function check() {
  expect('events', events, ['open', 'ready', 'data', 'end', 'close']);
  expect('bytes', read, source);
  expect('bytes at the end of the pipeline', atCallback, source);
}

process.once('beforeExit', () => {
  check();
  console.log(broken.length === 0 ? 'ok every order held' : `FAIL ${broken.join('; ')}`);
  process.exitCode = broken.length === 0 ? 0 : 1;
});
