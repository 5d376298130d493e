// Atomics.wait blocks, and so makes a timer due.
setTimeout(() => console.log('timer'), 30);
setImmediate(() => console.log('immediate'));
const cell = new Int32Array(new SharedArrayBuffer(4));
console.log(Atomics.wait(cell, 0, 1, 60), Atomics.wait(cell, 0, 0, 60), typeof new FinalizationRegistry(() => {}));
