'use strict';
// A file stream's writes reach the file in order, their callbacks run in order, and the file is whole
// at 'finish'. So it is with appends that wait for each other.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const broken = [];
function expect(what, actual, wanted) {
  if (String(actual) !== String(wanted)) broken.push(`${what}: ${String(actual).slice(0, 80)}`);
}

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'file-writes-'));
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));

const pieces = Array.from({ length: 8 }, (_, i) => `${i};`.repeat(i % 3 === 2 ? 40000 : 1));
const streamed = path.join(root, 'streamed');
const events = [];
let atFinish;
const out = fs.createWriteStream(streamed);
out.on('finish', () => {
  events.push('finish');
  atFinish = fs.readFileSync(streamed, 'utf8');
});
out.on('close', () => events.push('close'));
(function send(i) {
  if (i === pieces.length) return out.end();
  out.write(pieces[i], () => events.push(i));
  if (i % 2) setTimeout(send, 3, i + 1);
  else send(i + 1);
})(0);

const appended = path.join(root, 'appended');
(async () => {
  for (const piece of 'abc') await fs.promises.appendFile(appended, piece);
})();

function check() {
  expect('callbacks', events, [...pieces.keys(), 'finish', 'close']);
  expect('bytes at finish', atFinish, pieces.join(''));
  expect('appends', fs.readFileSync(appended, 'utf8'), 'abc');
}

process.once('beforeExit', () => {
  check();
  console.log(broken.length === 0 ? 'ok every order held' : `FAIL ${broken.join('; ')}`);
  process.exitCode = broken.length === 0 ? 0 : 1;
});
