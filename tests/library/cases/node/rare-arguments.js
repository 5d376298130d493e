// Arguments that few scripts pass.
const assert = require('assert');
const { Dirent } = require('fs');

const entry = new Dirent('a', 1, 'dir');
console.log(entry.isFile(), entry.isDirectory(), entry.name, entry.parentPath);

process.removeAllListeners('warning');
process.on('warning', ({ code, stack }) => console.log(code, /inner/.test(stack), /outer/.test(stack)));
for (const args of [[], ['m'], [1, 2], [1, 2, 'm'], [1, 2, undefined, '>'], [1, 2, new TypeError('t')]]) {
  try {
    assert.fail(...args);
  } catch ({ message, actual, expected, operator, generatedMessage }) {
    console.log(message, actual, expected, operator, generatedMessage);
  }
}

function inner(...args) {
  process.emitWarning('w', ...args);
}
function outer() {
  inner('T', 'A');
  inner('T', 'B', inner);
  inner({ code: 'C', ctor: inner });
  inner(inner);
}
outer();
