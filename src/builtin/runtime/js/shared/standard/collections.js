// The newer methods of arrays and typed arrays, and groupBy.
'use strict';

/** @typedef {(item: any, index: number, list: any) => unknown} Test */

/** @param {unknown} value */
function checkCallable(value) {
  if (typeof value !== 'function') throw new TypeError(`${String(value)} is not a function`);
}

/**
 * @param {ArrayLike<unknown>} list
 * @param {Test} test
 * @param {unknown} self
 */
function searchBackwards(list, test, self) {
  checkCallable(test);
  for (let index = list.length - 1; index >= 0; index--) {
    const item = list[index];
    if (test.call(self, item, index, list)) return { item, index };
  }
  return { item: undefined, index: -1 };
}

/**
 * @param {(list: any) => any} copy
 * @returns {Record<string, (this: any, ...args: any[]) => unknown>}
 */
function listMethods(copy) {
  return {
    findLast(test, self = undefined) {
      return searchBackwards(this, test, self).item;
    },
    findLastIndex(test, self = undefined) {
      return searchBackwards(this, test, self).index;
    },
    toReversed() {
      return copy(this).reverse();
    },
    toSorted(compare) {
      return copy(this).sort(compare);
    },
    toSpliced(...args) {
      const result = copy(this);
      result.splice(...args);
      return result;
    },
    with(index, value) {
      const result = copy(this);
      const whole = Math.trunc(index) || 0;
      const at = whole < 0 ? whole + result.length : whole;
      if (at < 0 || at >= result.length) throw new RangeError(`Invalid index : ${index}`);
      result[at] = value;
      return result;
    },
  };
}

/** @param {ArrayLike<unknown>} list */
function copyToArray(list) {
  const copy = [];
  for (let i = 0; i < list.length; i++) copy.push(list[i]);
  return copy;
}

/**
 * @param {Iterable<unknown>} items
 * @param {Function} keyOf
 * @param {(key: any) => unknown} normalize
 */
function group(items, keyOf, normalize) {
  checkCallable(keyOf);
  const groups = new Map();
  let index = 0;
  for (const item of items) {
    const key = normalize(keyOf(item, index++));
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

module.exports = {
  checkCallable,
  array: listMethods(copyToArray),
  typedArray: listMethods((list) => new (Reflect.get(globalThis, list[Symbol.toStringTag]))(list)),
  map: {
    /** @param {Iterable<unknown>} items @param {Function} keyOf */
    groupBy: (items, keyOf) => group(items, keyOf, (key) => key),
  },
  object: {
    /** @param {Iterable<unknown>} items @param {Function} keyOf */
    groupBy(items, keyOf) {
      const groups = group(items, keyOf, (key) => (typeof key === 'symbol' ? key : `${key}`));
      return Object.setPrototypeOf(Object.fromEntries(groups), null);
    },
  },
};
