// structuredClone, which messages use too. The engine's own cannot copy errors.
'use strict';

const { classOf, proxyDetails } = require('../core/native');
const { codedError } = require('./errors');
const types = require('./types');

const ERROR_TYPES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** @param {unknown} value */
function refusal(value) {
  const name = typeof value === 'object' && value ? `#<${classOf(value)}>` : String(value);
  const { DOMException } = require('./dom-exception');
  return new DOMException(`${name} could not be cloned.`, 'DataCloneError');
}

/**
 * @param {object} object
 * @param {string} key
 * @param {unknown} value
 */
function define(object, key, value, enumerable = false) {
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

/**
 * A copy of `value` without the other values that it holds.
 * @param {any} value
 * @param {Map<object, unknown>} copies
 */
function shellOf(value, copies) {
  const kind = proxyDetails(value) ? 'Proxy' : classOf(value);
  const Type = Reflect.get(globalThis, kind);
  if (['Object', 'Map', 'Set'].includes(kind)) return new Type();
  if (kind === 'Array') return new Array(value.length);
  if (kind === 'Date' || kind === 'RegExp') return new Type(value);
  if (kind === 'ArrayBuffer') return value.slice(0);
  if (kind === 'SharedArrayBuffer') return value;
  if (ArrayBuffer.isView(value)) {
    const length = kind === 'DataView' ? value.byteLength : Reflect.get(value, 'length');
    return new Type(copyOf(value.buffer, copies), value.byteOffset, length);
  }
  if (types.isBoxedPrimitive(value)) return Object(copyOf(value.valueOf(), copies));
  if (!types.isNativeError(value)) throw refusal(value);
  return new (ERROR_TYPES.find(({ name }) => name === value.name) ?? Error)(value.message);
}

/**
 * @param {any} value
 * @param {Map<object, unknown>} copies of the objects met so far
 * @returns {any}
 */
function copyOf(value, copies) {
  if (typeof value === 'function' || typeof value === 'symbol') throw refusal(value);
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = shellOf(value, copies);
  copies.set(value, copy);
  if (copy instanceof Map) {
    for (const [key, item] of value) copy.set(copyOf(key, copies), copyOf(item, copies));
  } else if (copy instanceof Set) {
    for (const item of value) copy.add(copyOf(item, copies));
  } else if (copy instanceof Error) {
    define(copy, 'stack', value.stack);
    if (Object.hasOwn(value, 'cause')) define(copy, 'cause', copyOf(value.cause, copies));
  } else if (['Array', 'Object'].includes(classOf(copy))) {
    for (const key of Object.keys(value)) define(copy, key, copyOf(value[key], copies), true);
  }
  return copy;
}

/**
 * @template T
 * @param {T} value
 * @param {{transfer?: unknown[]}} [options]
 * @returns {T}
 */
function structuredClone(value, options = undefined) {
  if (options?.transfer?.length) {
    throw require('../core/unsupported').unsupported('the transfer option of structuredClone');
  }
  if (arguments.length === 0) {
    throw codedError(TypeError, 'ERR_MISSING_ARGS', 'The "value" argument must be specified');
  }
  return copyOf(value, new Map());
}

module.exports = { structuredClone };
