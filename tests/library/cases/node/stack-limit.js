// A printed error has as many frames as Error.stackTraceLimit allows; `this` is called global.
const { inspect } = require('node:util');
const descend = (depth) => (depth > 0 ? descend(depth - 1) : new Error('deep'));
console.log(inspect(descend(30)).split('\n').length);
Error.stackTraceLimit = 0;
console.log(descend(3));
console.log(inspect(globalThis).split('\n')[0], /setTimeout: \[Function/.test(inspect(globalThis)));
