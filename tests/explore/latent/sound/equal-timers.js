'use strict';
// Timers of one duration fire in the order they were set, whichever callback set them and however
// late the loop is. One that is refreshed goes to the back, and one that is cleared never fires.
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

const broken = [];
function expect(what, actual, wanted) {
  if (String(actual) !== String(wanted)) broken.push(`${what}: ${String(actual).slice(0, 80)}`);
}

const set = [];
const fired = [];
function later(name) {
  set.push(name);
  return setTimeout(() => fired.push(name), 25);
}

later('main');
fs.stat(__filename, () => later('stat'));
fs.readFile(__filename, () => later('read'));
setImmediate(() => later('immediate'));
sleep(5).then(() => later('sleep'));

const moved = [];
const first = setTimeout(() => moved.push('refreshed'), 10);
const second = setTimeout(() => moved.push('cleared'), 10);
setTimeout(() => moved.push('plain'), 10);
process.nextTick(() => {
  first.refresh();
  clearTimeout(second);
});

let beats = 0;
const interval = setInterval(() => ++beats === 3 && clearInterval(interval), 4);

function check() {
  expect('timers set', set.length, 5);
  expect('25 ms timers', fired, set);
  expect('10 ms timers', moved, ['plain', 'refreshed']);
  expect('beats', beats, 3);
}

process.once('beforeExit', () => {
  check();
  console.log(broken.length === 0 ? 'ok every order held' : `FAIL ${broken.join('; ')}`);
  process.exitCode = broken.length === 0 ? 0 : 1;
});
