// Stand-ins for functions that Node and V8 offer no hook for.
'use strict';

const { apply } = Reflect;

/** @typedef {(original: Function, self: any, args: any[]) => any} Trap */

/**
 * Sends calls of `object[key]`, if there is such a function, through `trap`. The stand-in is a
 * proxy, so that its name, length and properties stay those of the original.
 * @param {any} object
 * @param {string | symbol} key
 * @param {Trap} trap
 * @returns {() => void} undoes it, unless the function has been replaced again since
 */
function wrap(object, key, trap) {
  const original = object[key];
  const own = Object.getOwnPropertyDescriptor(object, key);
  if (typeof original !== 'function' || own?.configurable === false) return () => {};
  const value = new Proxy(original, { apply: trap });
  const enumerable = own?.enumerable ?? false;
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
  return () => {
    if (object[key] === value) object[key] = original;
  };
}

/**
 * Calls `listener` after each call of `object[key]` that returns.
 * @param {any} object
 * @param {string} key
 * @param {(self: any, args: any[], result: any) => void} listener
 */
function watch(object, key, listener) {
  wrap(object, key, (original, self, args) => {
    const result = apply(original, self, args);
    listener(self, args, result);
    return result;
  });
}

/**
 * The native half of one of Node's modules. All of the module's functions end in a few of these,
 * with their arguments worked out, whoever holds them and under whatever name.
 * @type {(name: string) => any}
 */
function binding(name) {
  const own = Object.getOwnPropertyDescriptor(process, 'noDeprecation');
  if (!own) process.noDeprecation = true;
  const found = /** @type {any} */ (process).binding(name);
  if (!own) delete process.noDeprecation;
  return found;
}

/** @type {WeakMap<object, Set<string>>} the methods that each prototype has been set up for */
const prepared = new WeakMap();

/**
 * Calls `setUp` with the prototype that gives `object` its `method`, once for each prototype.
 * @param {object} object
 * @param {string} method
 * @param {(prototype: object) => void} setUp
 */
function oncePerPrototype(object, method, setUp) {
  let prototype = Object.getPrototypeOf(object);
  while (prototype && !Object.hasOwn(prototype, method)) {
    prototype = Object.getPrototypeOf(prototype);
  }
  if (!prototype || prepared.get(prototype)?.has(method)) return;
  prepared.set(prototype, (prepared.get(prototype) ?? new Set()).add(method));
  setUp(prototype);
}

module.exports = { apply, binding, oncePerPrototype, watch, wrap };
