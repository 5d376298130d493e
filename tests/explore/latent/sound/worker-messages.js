'use strict';
// One port's messages arrive in the order they were sent, each way, and all of a worker's before its
// 'exit'. Nothing is claimed about one worker against another.
const { Worker } = require('node:worker_threads');

const broken = [];
function expect(what, actual, wanted) {
  if (String(actual) !== String(wanted)) broken.push(`${what}: ${String(actual).slice(0, 80)}`);
}

const script = `
  const { parentPort } = require('node:worker_threads');
  parentPort.on('message', (n) => {
    parentPort.postMessage(n + 'a');
    parentPort.postMessage(n + 'b');
    if (n === 3) parentPort.close();
  });
`;
const logs = [[], []];
for (const log of logs) {
  const worker = new Worker(script, { eval: true });
  worker.on('message', (message) => log.push(message));
  worker.on('exit', (code) => log.push(`exit ${code}`));
  worker.postMessage(0);
  worker.postMessage(1);
  worker.once('message', () => {
    worker.postMessage(2);
    setTimeout(() => worker.postMessage(3), 3);
  });
}

function check() {
  for (const log of logs) expect('messages', log, '0a,0b,1a,1b,2a,2b,3a,3b,exit 0');
}

process.once('beforeExit', () => {
  check();
  console.log(broken.length === 0 ? 'ok every order held' : `FAIL ${broken.join('; ')}`);
  process.exitCode = broken.length === 0 ? 0 : 1;
});
