// Timer ids, arguments, `this`, and handlers that are text.
var shared = 'a global';
console.log(typeof setTimeout(function (a, b) { 'use strict'; console.log(this === window, a, b); }, 0, 1, 2), window.shared);
setTimeout('console.log(shared)');
setTimeout(console.log('called at once'), 0);
clearInterval(String(setTimeout(() => console.log('never'))));
clearTimeout(undefined);
console.log(typeof process, typeof setImmediate, typeof Buffer, typeof require, self === globalThis);
const signal = AbortSignal.timeout(30);
for (const n of [1, 2]) signal.addEventListener('abort', () => { console.log(signal.reason.name, n); queueMicrotask(() => console.log('microtask', n)); });
