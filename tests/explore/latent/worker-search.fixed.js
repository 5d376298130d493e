'use strict';
const { once } = require('node:events');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
const { setTimeout: sleep } = require('node:timers/promises');

const words = ['loop', 'look', 'lock', 'list'];

async function startWorker() {
  const worker = new Worker(__filename);
  await once(worker, 'message');
  return worker;
}

async function main() {
  const pool = await Promise.all([startWorker(), startWorker()]);
  let typed = 0;
  let shown = [];
  async function search(prefix) {
    const nth = typed++;
    const worker = pool[nth % pool.length];
    worker.postMessage(prefix);
    const [hits] = await once(worker, 'message');
    if (nth === typed - 1) shown = hits;
  }
  await Promise.all([search('lo'), sleep(80).then(() => search('loop'))]);
  const ok = shown.join() === 'loop';
  console.log(ok ? 'ok the latest search is shown' : `FAIL "loop" shows ${shown.join()}`);
  process.exitCode = ok ? 0 : 1;
  for (const worker of pool) worker.postMessage(null);
}

if (isMainThread) {
  main();
} else {
  parentPort.on('message', (prefix) => {
    if (prefix === null) parentPort.close();
    else parentPort.postMessage(words.filter((word) => word.startsWith(prefix)));
  });
  parentPort.postMessage('ready');
}
