// util's formatting and its adapters between callbacks and promises.
const util = require('node:util');
console.log('%s %s %s %s %s', { a: { b: 1 } }, [1, [2]], { toString: () => 'mine' }, -0, 5n);
console.log('%s|%s|%s|%d|%i|%f|%d', null, Symbol('s'), new Date(0), '0x10', '7.9px', {}, 3n);
const loop = {};
loop.loop = loop;
console.log('%j %j %o %z %', loop, undefined, [1], 'left');
console.log(1, '%s', 'x');
console.log(util.inspect({ a: 1, b: 'two', c: [null] }, { colors: true }), util.inspect('text'));
console.log(util.inspect({ a: { b: { c: { d: {} } } } }, false, null), util.inspect([1, 2, 3], { maxArrayLength: 1 }));
console.log(util.inspect({ get a() { return 1; } }, { getters: true }), util.inspect(1234567.12345, { numericSeparator: true }));
console.dir({ a: { b: {c: 1} } }, { depth: 0 });
console.table(new Map([['key', { a: 2 }]]));
console.table([[1, { a: 1, b: 2, c: 3 }], 3, { 名前: '日本' }]);
console.table({ one: { a: 1, b: 2 }, two: { b: 3 } }, ['b']);
console.table(new Set('a'));
console.table([]);
const samples = [new Map(), /a/, new Date(), Promise.resolve(), new TypeError(), async () => {}, new Uint8Array(), Object(1), new Proxy({}, {}), (function* () {})(), new Set().keys()];
for (const sample of samples) console.log(Object.keys(util.types).filter((name) => util.types[name](sample)).sort().join());
function Base() {}
function Derived() {}
util.inherits(Derived, Base);
console.log(new Derived() instanceof Base, util.promisify(function named(a, cb) {}).name);
util.promisify((a, cb) => cb(null, a))('promisified').then(console.log);
util.promisify((cb) => cb('failed'))().catch(console.log);
util.callbackify(async (a) => a)('callbackified', console.log);
util.callbackify(() => Promise.reject(null))((error) => console.log(error.code, error.reason));
Promise.resolve().then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3));
