// The first JavaScript to run: gives the other files of the runtime their `require`.
'use strict';

const { defineProperty } = Reflect;

/** The getters that lazy() made. @type {WeakSet<Function>} */
const lazyGetters = new WeakSet();

/** @type {typeof import('./core/native').lazy} */
function lazy(object, key, make, enumerable = false) {
  /**
   * Fails quietly on a frozen object, whose getter then stays.
   * @param {object} owner
   * @param {unknown} value
   */
  function settle(owner, value) {
    const isListed = enumerable || owner !== object;
    defineProperty(owner, key, { value, enumerable: isListed, writable: true, configurable: true });
    return value;
  }
  const get = () => settle(object, make());
  lazyGetters.add(get);
  defineProperty(object, key, {
    get,
    set(value) {
      settle(this, value);
    },
    enumerable,
    configurable: true,
  });
}

/** @param {string} from @param {string} specifier */
function resolve(from, specifier) {
  const parts = from.split('/').slice(0, -1);
  for (const part of specifier.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return `${parts.join('/')}${specifier.endsWith('.js') ? '' : '.js'}`;
}

/**
 * @param {Omit<typeof import('./core/native'), 'lazy' | 'lazyGetters' | 'loadEmbedded'>} native
 * @param {object} intrinsics
 */
exports.boot = function (native, intrinsics) {
  /** @type {Map<string, {exports: unknown}>} */
  const loaded = new Map([
    ['core/native.js', { exports: native }],
    ['core/host.js', { exports: {} }],
  ]);

  /** @param {string} file */
  function load(file) {
    let module = loaded.get(file);
    if (module) return module;
    if (!native.hasEmbedded(file)) throw new Error(`the runtime has no file ${file}`);
    /** Files require what they seldom need inside their functions, so a repeat must be quick. */
    const known = Object.create(null);
    /** @param {string} specifier */
    const require = (specifier) => (known[specifier] ??= load(resolve(file, specifier))).exports;
    loaded.set(file, (module = { exports: {} }));
    try {
      native.runEmbedded(file, [module.exports, require, module]);
    } catch (error) {
      // The stack overflowed, which it may not do next time.
      loaded.delete(file);
      throw error;
    }
    return module;
  }

  /** @param {string} file */
  const loadEmbedded = (file) => load(file).exports;
  Object.assign(native, intrinsics, { lazy, lazyGetters, loadEmbedded });
  return loadEmbedded('main.js');
};
