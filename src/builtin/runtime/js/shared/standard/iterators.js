// Iterator and its helpers.
'use strict';

const { checkCallable } = require('./collections');

const IteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

/** @typedef {globalThis.Iterator<unknown>} Source */

/**
 * Lets for…of walk a bare iterator, and close it on leaving early.
 * @param {Source} source
 */
function walk(source) {
  return { [Symbol.iterator]: () => source };
}

/**
 * Each item with what `callback` makes of it.
 * @param {Source} source
 * @param {Function} callback
 */
function* judged(source, callback) {
  let index = 0;
  for (const item of walk(source)) yield [item, callback(item, index++)];
}

class Helper {
  #source;
  #steps;
  #hasStarted = false;

  /** @param {Source} source @param {Generator} steps */
  constructor(source, steps) {
    this.#source = source;
    this.#steps = steps;
  }

  next() {
    this.#hasStarted = true;
    return this.#steps.next();
  }

  return() {
    // A generator that has not started has no loop to leave, and so would not close the source.
    if (!this.#hasStarted) this.#source.return?.();
    this.#hasStarted = true;
    return this.#steps.return(undefined);
  }
}
Object.setPrototypeOf(Helper.prototype, IteratorPrototype);
Reflect.deleteProperty(Helper.prototype, 'constructor');
Object.defineProperty(Helper.prototype, Symbol.toStringTag, { value: 'Iterator Helper' });

/** @param {unknown} limit */
function checkLimit(limit) {
  if (!(Math.trunc(Number(limit)) >= 0)) throw new RangeError(`${limit} must be positive`);
}

/** @param {any} value an iterable or an iterator @returns {Source} */
function iteratorOf(value) {
  if (Object(value) !== value) throw new TypeError(`${String(value)} is not an object`);
  return value[Symbol.iterator]?.() ?? value;
}

/**
 * The helpers that give another iterator.
 * @type {Record<string, (source: Source, arg: any) => Generator>}
 */
const LAZY = {
  *map(source, callback) {
    for (const [, result] of judged(source, callback)) yield result;
  },
  *filter(source, test) {
    for (const [item, passes] of judged(source, test)) if (passes) yield item;
  },
  *flatMap(source, callback) {
    for (const [, result] of judged(source, callback)) yield* walk(iteratorOf(result));
  },
  *take(source, limit) {
    let left = Math.trunc(limit);
    if (left === 0) return void source.return?.();
    for (const item of walk(source)) {
      yield item;
      if (--left === 0) break;
    }
  },
  *drop(source, limit) {
    let left = Math.trunc(limit);
    for (const item of walk(source)) if (left-- <= 0) yield item;
  },
};

/**
 * The first item that `test` judges as `wanted`.
 * @param {Source} source
 * @param {Function} test
 * @param {boolean} wanted
 */
function first(source, test, wanted) {
  checkCallable(test);
  for (const [item, passes] of judged(source, test))
    if (Boolean(passes) === wanted) return { item };
  return undefined;
}

/** @type {Record<string, (this: Source, ...args: any[]) => unknown>} */
const iterator = {
  every(test) {
    return !first(this, test, false);
  },
  find(test) {
    return first(this, test, true)?.item;
  },
  some(test) {
    return Boolean(first(this, test, true));
  },
  forEach(callback) {
    checkCallable(callback);
    let index = 0;
    for (const item of walk(this)) callback(item, index++);
  },
  reduce(callback, ...initial) {
    checkCallable(callback);
    const start = initial.length > 0 ? { value: initial[0], done: false } : this.next();
    if (start.done) throw new TypeError('Reduce of a done iterator with no initial value');
    let total = start.value;
    let index = initial.length > 0 ? 0 : 1;
    for (const item of walk(this)) total = callback(total, item, index++);
    return total;
  },
  toArray() {
    return [...walk(this)];
  },
};
for (const [name, steps] of Object.entries(LAZY)) {
  const check = name === 'take' || name === 'drop' ? checkLimit : checkCallable;
  iterator[name] = function (arg) {
    check(arg);
    return new Helper(this, steps(this, arg));
  };
}

function Iterator() {
  if (!new.target || new.target === Iterator) {
    throw new TypeError('Abstract class Iterator not directly constructable');
  }
}
Object.defineProperty(Iterator, 'prototype', { value: IteratorPrototype, writable: false });

/** @param {unknown} value */
Iterator.from = (value) => {
  const source = iteratorOf(typeof value === 'string' ? Object(value) : value);
  return source instanceof Iterator ? source : iterator.drop.call(source, 0);
};

module.exports = { iterator, global: { Iterator } };
