// Promise.withResolvers, Promise.try and Array.fromAsync. Each makes exactly the promises and
// awaits that V8 does, since those decide the order of microtasks.
'use strict';

const { noteMaker } = require('../../core/native');

/** @param {PromiseConstructor} Type */
function capabilityOf(Type) {
  /** @type {any} */
  const settlers = {};
  const promise = new Type((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
}

exports.promise = {
  /** @this {PromiseConstructor} */
  withResolvers() {
    noteMaker(false);
    return capabilityOf(this);
  },
  /**
   * @this {PromiseConstructor}
   * @param {Function} callback
   * @param {unknown[]} args
   */
  try(callback, ...args) {
    noteMaker(true);
    return new this((resolve) => resolve(callback(...args)));
  },
};

/**
 * An iterator as an async one, which waits for each value.
 * @param {Iterator<unknown>} iterator
 */
function awaitingEach(iterator) {
  /** @param {IteratorResult<unknown>} step */
  const settle = (step) =>
    Promise.resolve(step.value).then((value) => ({ value, done: step.done }));
  return {
    next: () => settle(iterator.next()),
    return: () => (iterator.return ? settle(iterator.return()) : undefined),
  };
}

exports.array = {
  /**
   * @this {any}
   * @param {any} items
   * @param {any[]} mapping a function, and its `this`
   */
  async fromAsync(items, ...mapping) {
    const [map, self] = mapping;
    if (map !== undefined && typeof map !== 'function')
      throw new TypeError(`${map} is not a function`);
    const result = typeof this === 'function' && this.prototype ? new this() : [];
    let count = 0;
    if (items[Symbol.asyncIterator] ?? items[Symbol.iterator]) {
      const iterator = items[Symbol.asyncIterator]?.() ?? awaitingEach(items[Symbol.iterator]());
      try {
        for (let step; !(step = await iterator.next()).done; count++) {
          result[count] = map ? await map.call(self, step.value, count) : step.value;
        }
      } catch (error) {
        // Unlike for await, V8 closes the iterator even when it was the one that failed.
        try {
          if (iterator.return) await iterator.return();
        } catch {
          // The first error is the one that counts.
        }
        throw error;
      }
    } else {
      for (const length = Math.trunc(items.length); count < length; count++) {
        const item = await items[count];
        result[count] = map ? await map.call(self, item, count) : item;
      }
    }
    result.length = count;
    return result;
  },
};
