'use strict';
// Messages between a parent and its forked child arrive in the order they were sent.
// Nothing is claimed about a message against the child's output.
const { fork } = require('node:child_process');

const broken = [];
function expect(what, actual, wanted) {
  if (String(actual) !== String(wanted)) broken.push(`${what}: ${String(actual).slice(0, 80)}`);
}

const echoes = [];
const sent = [0, 1, 2, 3, 4, 5];
const isChild = process.argv[2] === '--echo';
if (isChild) {
  process.on('message', (n) => process.send(n));
} else {
  const child = fork(__filename, ['--echo']);
  child.on('message', (n) => {
    echoes.push(n);
    if (n === 0) setTimeout(() => sent.slice(3).forEach((next) => child.send(next)), 3);
    if (echoes.length === sent.length) child.disconnect();
  });
  sent.slice(0, 3).forEach((n) => child.send(n));
}

function check() {
  if (isChild) process.exit();
  expect('echoes', echoes, sent);
}

process.once('beforeExit', () => {
  check();
  console.log(broken.length === 0 ? 'ok every order held' : `FAIL ${broken.join('; ')}`);
  process.exitCode = broken.length === 0 ? 0 : 1;
});
