// The `util` module.
'use strict';

const { lazy } = require('../core/native');
const { S_ } = require('../core/stored');
const { defineMissing, refuseOptions, unsupported } = require('../core/unsupported');
const { checkType, codedError, invalidArgType, invalidValue } = require('../shared/errors');

const customPromisify = Symbol.for('nodejs.util.promisify.custom');

/**
 * @param {Function} wrapper
 * @param {Function} original
 * @returns {any}
 */
function imitate(wrapper, original) {
  Object.setPrototypeOf(wrapper, Object.getPrototypeOf(original));
  return Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
}

/** @param {any} original */
function promisify(original) {
  checkType(original, 'original', 'function');
  /** @this {unknown} @param {unknown[]} args */
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(
        this,
        ...args,
        (/** @type {unknown} */ error, /** @type {unknown} */ result) => {
          if (error) reject(error);
          else resolve(result);
        },
      );
    });
  }
  const value = original[customPromisify] || imitate(promisified, original);
  checkType(value, 'util.promisify.custom', 'function');
  return Object.defineProperty(value, customPromisify, { value, configurable: true });
}
promisify.custom = customPromisify;

/**
 * A callback could not tell a falsy reason from success.
 * @param {unknown} reason
 */
function truthyReason(reason) {
  if (reason) return reason;
  const message = 'Promise was rejected with falsy value';
  return Object.assign(codedError(Error, 'ERR_FALSY_VALUE_REJECTION', message), { reason });
}

/** @param {(...args: unknown[]) => Promise<unknown>} original */
function callbackify(original) {
  checkType(original, 'original', 'function');
  /** @this {unknown} @param {any[]} args */
  function callbackified(...args) {
    const callback = args.pop();
    checkType(callback, 'last argument', 'function');
    /** @param {unknown[]} results */
    const callBack = (...results) =>
      require('../shared/ticks').queueTick('util.callbackify', callback.bind(this), results);
    original.apply(this, args).then(
      (value) => callBack(null, value),
      (reason) => callBack(truthyReason(reason)),
    );
  }
  return Object.defineProperties(callbackified, {
    name: { value: `${original.name}Callbackified` },
    length: { value: original.length + 1 },
  });
}

/** @param {Function} child @param {Function} parent */
function inherits(child, parent) {
  checkType(child, 'ctor', 'function');
  checkType(parent, 'superCtor', 'function');
  Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/**
 * @param {Function} original
 * @param {string} message
 * @param {string} [code]
 * @param {object} [options]
 */
function deprecate(original, message, code, options) {
  refuseOptions(options, 'util.deprecate');
  let hasWarned = false;
  /** @this {unknown} @param {unknown[]} args */
  function deprecated(...args) {
    if (!hasWarned) require('./process').emitWarning(message, 'DeprecationWarning', code);
    hasWarned = true;
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  return imitate(deprecated, original);
}

/**
 * What a script prints goes to a trace, which is no terminal: it has colours only on demand.
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: { isTTY?: boolean } }} [options]
 */
function styleText(format, text, { validateStream = true, stream = undefined } = {}) {
  checkType(text, 'text', 'string');
  const { colors, paint } = require('../shared/inspect/styles');
  const isPainted = !validateStream || stream?.isTTY;
  const names = [format].flat();
  for (const name of names) {
    if (`${name}`.startsWith('#')) {
      if (isPainted) throw unsupported(S_('colours given in hexadecimal'));
    } else if (name !== 'none' && !colors[name]) {
      throw invalidValue('format', name, `must be one of: ${Object.keys(colors).join(', ')}`);
    }
  }
  return isPainted ? names.reduceRight(paint, text) : text;
}

/**
 * @param {import('../shared/abort').AbortSignal} signal
 * @param {unknown} resource
 * @returns {Promise<unknown>}
 */
async function aborted(signal, resource) {
  if (!signal?.addEventListener)
    throw invalidArgType('signal', 'an instance of AbortSignal', signal);
  if (Object(resource) !== resource) throw invalidArgType('resource', 'of type object', resource);
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) =>
    require('../shared/event-target').listenForAbort(signal, resolve),
  );
}

const util = {
  aborted,
  callbackify,
  deprecate,
  format: (/** @type {unknown[]} */ ...args) =>
    require('../shared/format').formatWithOptions({}, args),
  formatWithOptions: (/** @type {object} */ options, /** @type {unknown[]} */ ...args) =>
    require('../shared/format').formatWithOptions(options, args),
  inherits,
  inspect: require('../shared/inspect/inspect').inspect,
  isArray: Array.isArray,
  /** @param {unknown} a @param {unknown} b @param {unknown} [skipPrototype] */
  isDeepStrictEqual(a, b, skipPrototype) {
    refuseOptions({ skipPrototype: Boolean(skipPrototype) }, 'util.isDeepStrictEqual');
    return require('./assert/equal').isDeepEqual(a, b, 'strict');
  },
  promisify,
  stripVTControlCharacters: (/** @type {string} */ text) =>
    require('../shared/inspect/layout').withoutStyles(text),
  styleText,
};
lazy(util, 'types', () => require('./util/types'), true);
lazy(util, 'TextDecoder', () => require('../shared/text').TextDecoder, true);
lazy(util, 'TextEncoder', () => require('../shared/text').TextEncoder, true);
defineMissing(util, 'util');

module.exports = util;
