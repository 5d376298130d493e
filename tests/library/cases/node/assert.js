// What assert accepts, and how it words what it does not.
const assert = require('node:assert');
const fail = (error) => () => { throw error; };
const cycle = () => { const a = []; a.push(a); return a; };
const pairs = [
  [1, '1'], [0, -0], [NaN, NaN], [null, undefined], [[1], [1]], [[, 1], [undefined, 1]], [{}, []], [{}, Object.create(null)],
  [{ a: undefined }, {}], [new Date(1), new Date(1)], [new Date(1), new Date(2)], [/a/, /a/g], [new Error('a'), new Error('b')],
  [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])], [new Set([1]), new Set(['1'])], [new Map([[{}, 1]]), new Map([[{}, 2]])],
  [Buffer.from('a'), Uint8Array.of(97)], [Object(1), Object(2)], [cycle(), cycle()], [{ [Symbol.iterator]: 1 }, {}], [{ a: 1, b: [1, 2] }, { b: [2] }],
];
const holds = (check, pair) => { try { check(...pair); return 'y'; } catch { return 'n'; } };
for (const name of ['equal', 'deepEqual', 'deepStrictEqual', 'partialDeepStrictEqual']) console.log(name, pairs.map((pair) => holds(assert[name], pair)).join(''));
for (const [name, ...args] of [
  ['strictEqual', 1, 2], ['strictEqual', 'hello world', 'hello there'], ['strictEqual', 'a', 'b'], ['strictEqual', 1, 2, 'mine'],
  ['strictEqual', {}, {}], ['strictEqual', [1], [2]], ['strictEqual', undefined, 'some text'], ['equal', 1, 2], ['notEqual', 1, 1], ['notStrictEqual', 1, 1],
  ['deepStrictEqual', { a: 1, b: [1] }, { a: 2, b: [1] }], ['deepStrictEqual', ['a', 'b', 'c'], ['a', 'c', 'b']], ['deepStrictEqual', [1, 2], [1, 2, 3]],
  ['deepStrictEqual', [1], 2], ['deepEqual', { a: 1 }, { a: 2 }], ['notDeepStrictEqual', { a: 1 }, { a: 1 }], ['notDeepEqual', [], []],
  ['ok', 0, 'mine'], ['fail'], ['ifError', 1], ['ifError', new Error('e')], ['match', 'a', /b/], ['doesNotMatch', 'a', /a/],
  ['throws', () => {}], ['throws', () => {}, TypeError, 'mine'], ['throws', fail(new Error('a')), /b/], ['throws', fail(new Error('a')), TypeError],
  ['throws', fail(new Error('a')), { message: 'b', name: /Err/ }], ['throws', fail(1), () => false], ['throws', fail(new TypeError('a')), { message: /a/ }],
  ['doesNotThrow', fail(new Error('a'))], ['doesNotThrow', fail(new Error('a')), TypeError],
]) {
  try { assert[name](...args); console.log(name, 'holds'); } catch (error) { console.log(name, error.name, error.code, error.operator, JSON.stringify(error.message)); }
}
console.log(require('assert/strict').equal === assert.strictEqual);
assert.rejects(Promise.reject(new Error('a')), /a/).then(() => console.log('rejects'));
assert.rejects(async () => {}).catch((error) => console.log(error.message));
assert.doesNotReject(Promise.resolve()).then(() => console.log('does not reject'));
(async () => { for (let i = 1; i < 5; i++) console.log(await i); })();
