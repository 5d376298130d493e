const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');

const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));
if (isMainThread) {
  const worker = new Worker(__filename, { workerData: 10 });
  worker.on('message', (result) => console.log('fib =', result));
  worker.on('exit', (code) => console.log('exit', code));
  console.log('main goes on');
} else {
  parentPort.postMessage(fib(workerData));
}
