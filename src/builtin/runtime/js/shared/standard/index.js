// The standard built-ins of Node 24 that the engine may lack. This file only lists them, so that
// a script pays for none that it does not touch.
'use strict';

const { lazy } = require('../../core/native');

const TypedArray = Object.getPrototypeOf(Uint8Array);
const IteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

/**
 * The owner, the file and its export that hold the methods, and their names.
 * @type {[object, string, string, string][]}
 */
const ADDITIONS = [
  [Array, 'promises', 'array', 'fromAsync'],
  [Promise, 'promises', 'promise', 'try withResolvers'],
  [
    Array.prototype,
    'collections',
    'array',
    'findLast findLastIndex toReversed toSorted toSpliced with',
  ],
  [
    TypedArray.prototype,
    'collections',
    'typedArray',
    'findLast findLastIndex toReversed toSorted with',
  ],
  [Object, 'collections', 'object', 'groupBy'],
  [Map, 'collections', 'map', 'groupBy'],
  [
    Set.prototype,
    'sets',
    'set',
    'difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union',
  ],
  [
    IteratorPrototype,
    'iterators',
    'iterator',
    'drop every filter find flatMap forEach map reduce some take toArray',
  ],
  [globalThis, 'iterators', 'global', 'Iterator'],
  [globalThis, 'disposal', 'global', 'AsyncDisposableStack DisposableStack SuppressedError'],
  [String.prototype, 'strings', 'string', 'isWellFormed toWellFormed'],
  [RegExp, 'strings', 'regExp', 'escape'],
  [Error, 'errors', 'error', 'captureStackTrace isError'],
];

// Where the engine has its own, it rejects in another microtask than V8's does.
Reflect.deleteProperty(Array, 'fromAsync');
// The engine's own would hand out a resolve() and a reject() whose late calls go unseen.
Reflect.deleteProperty(Promise, 'withResolvers');

for (const [owner, file, group, names] of ADDITIONS) {
  for (const name of names.split(' ')) {
    if (!(name in owner)) lazy(owner, name, () => require(`./${file}`)[group][name]);
  }
}
for (const name of ['dispose', 'asyncDispose']) {
  if (!(name in Symbol)) Object.defineProperty(Symbol, name, { value: Symbol(`Symbol.${name}`) });
}
