// localStorage and sessionStorage. Both are in memory, and start out empty in every run.
'use strict';

function newStorage() {
  /** @type {Map<string, string>} */
  const items = new Map();
  const methods = {
    get length() {
      return items.size;
    },
    key: (/** @type {number} */ index) => [...items.keys()][index] ?? null,
    getItem: (/** @type {unknown} */ key) => items.get(`${key}`) ?? null,
    /** @param {unknown} key @param {unknown} value */
    setItem: (key, value) => void items.set(`${key}`, `${value}`),
    removeItem: (/** @type {unknown} */ key) => void items.delete(`${key}`),
    clear: () => items.clear(),
    [Symbol.toStringTag]: 'Storage',
    [Symbol.for('nodejs.util.inspect.custom')]: () => Object.fromEntries(items),
  };
  return new Proxy(Object.create(methods), {
    get: (_, key) => (key in methods ? Reflect.get(methods, key) : items.get(String(key))),
    has: (_, key) => key in methods || items.has(String(key)),
    set: (_, key, value) => Boolean(items.set(String(key), `${value}`)),
    deleteProperty: (_, key) => items.delete(String(key)) || true,
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(String(key))
        ? { value: items.get(String(key)), enumerable: true, configurable: true, writable: true }
        : undefined,
  });
}

module.exports = { localStorage: newStorage(), sessionStorage: newStorage() };
