// Promise.withResolvers, Promise.try and Array.fromAsync. Each makes exactly the promises and
// awaits that the language specification does, since those decide the order of microtasks.
'use strict';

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
    return capabilityOf(this);
  },
  /** @this {PromiseConstructor} @param {Function} callback @param {unknown[]} args */
  try(callback, ...args) {
    return new this((resolve) => resolve(callback(...args)));
  },
};

exports.array = {
  /** @this {any} @param {any} items @param {any[]} mapping a function, and its `this` */
  async fromAsync(items, ...mapping) {
    const [map, self] = mapping;
    if (map !== undefined && typeof map !== 'function')
      throw new TypeError(`${map} is not a function`);
    const result = typeof this === 'function' && this.prototype ? new this() : [];
    let count = 0;
    if (items[Symbol.asyncIterator] ?? items[Symbol.iterator]) {
      for await (const item of items) {
        result[count] = map ? await map.call(self, item, count) : item;
        count++;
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
