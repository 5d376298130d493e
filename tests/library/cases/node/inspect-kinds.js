// Each kind of object, printed.
class Point { x = 1; #hidden = 2; get length() { return 3; } }
class Registry extends Map {}
class Stack extends Array {}
class Tagged { get [Symbol.toStringTag]() { return 'T'; } }
console.log(Point, Registry, class {}, class extends Point { static n = 1; }, new Point(), Point.prototype);
console.log(new Registry([[1, 2]]), Stack.of(1), new Tagged(), { [Symbol.toStringTag]: 'own' });
console.log(function f() {}, () => {}, async function g() {}, function* h() {}, async function* i() {});
console.log(Math.max, Object.assign(function f() {}, { a: 1 }), function f() {}.bind(null), Symbol, Map);
console.log(Object.create(null), Object.create({ a: 1 }), Object.create(Object.create(null)), Object.prototype);
console.log(Object.setPrototypeOf([1], null), Object.setPrototypeOf(function f() {}, null), Math, JSON);
console.log(new Date(0), new Date(NaN), /a\/b/gi, Object.assign(/x/, { a: 1 }), [new Date(1e12)]);
console.log(Object(1), Object('ab'), Object(1n), Object(true), Object(Symbol('s')), Object.assign(Object('a'), { x: 1 }));
console.log(new WeakMap(), new WeakSet(), new Map(), new Set(), [new Set([[]])], new Map([[{ a: 1 }, new Set('ab')]]));
console.log([].values(), (function* () {})(), (async function* () {})(), 'a'[Symbol.iterator](), 'a'.matchAll(/a/g));
const keys = new Map([[1, 2], [3, 4], [5, 6]]).keys();
keys.next();
console.log(keys, new Map([[1, 2]]).entries(), new Set([1]).values(), new Set().values(), [...keys]);
console.log(new Uint8Array(3), new Float64Array([0.5, -0]), new BigInt64Array(1), new Uint16Array(0), new Int32Array(120));
console.log(new ArrayBuffer(2), new DataView(new ArrayBuffer(2)), new ArrayBuffer(0), Buffer.alloc(60), Buffer.alloc(0));
console.log((function () { return arguments; })(1, 'a'), 'abc'.match(/(?<x>b)/), [, 1, , , 2, ,], new Array(5), new Array(1e9));
console.log({ get a() { throw 1; }, set b(v) {}, get c() {}, set c(v) {} }, { [Symbol('a')]: 1, 'a-b': 1, $a: 2, 3: 4, '': 5 });
console.log(["it's", 'say "x"', `' "`, '\' " `', 'a\nb\t\0\x7f\x9f\\', '\ud800', '😀'], -0, [-0, NaN, 1e21, 1n], Symbol(), undefined, null);
console.log({ text: 'a long first line that goes on and on and on and on\nand a second one that does as well\n' });
const revocable = Proxy.revocable({}, {});
revocable.revoke();
console.log(new Proxy({ a: [1] }, { get() { throw 1; }, ownKeys() { throw 1; } }), new Proxy([1], {}), revocable.proxy);
const ring = { name: 'ring', list: [] };
ring.list.push(ring, ring.list, new Set([ring]));
console.log(ring, { a: { b: { c: { d: 1 }, e: [1], f: new Point(), g: new Map([[1, 1]]), h: {}, i: Object.create(null) } } });
console.log(new Promise(() => {}), Promise.resolve({ a: [1] }), Object.assign(Promise.resolve(), { id: 1 }));
const custom = Symbol.for('nodejs.util.inspect.custom');
console.log({ a: { [custom]: (depth) => `two\nlines ${depth}` }, b: { [custom]: () => ({ c: 1 }) } });
console.log(Array.from({ length: 30 }, (_, i) => '日本語'.slice(0, 1 + (i % 3))));
console.log(new AbortController(), new EventTarget(), new TextDecoder());
console.log([[{ [Symbol.for('nodejs.util.inspect.custom')]: (left, { depth }) => [left, depth].join() }]]);
