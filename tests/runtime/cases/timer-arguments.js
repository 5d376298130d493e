// Bad arguments have Node's codes, and odd delays its warnings.
process.on('warning', ({ name }) => console.log(name));
for (const call of [() => setTimeout('x'), () => setImmediate({}), () => process.nextTick(null), () => queueMicrotask(1)]) {
  try { call(); } catch (error) { console.log(String(error)); }
}
for (const delay of [-1, -2, NaN, 2 ** 31, 2 ** 31]) clearTimeout(setTimeout(() => {}, delay));
const { setTimeout: sleep } = require('node:timers/promises');
sleep('1').catch(({ code }) => console.log(code));
sleep(1, null, { signal: {} }).catch(({ code }) => console.log(code));
