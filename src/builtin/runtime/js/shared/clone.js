// structuredClone, which messages use too. The engine's own cannot copy errors.
'use strict';

const { browser, classOf, detach, proxyDetails } = require('../core/native');
const { codedError } = require('./errors');
const types = require('./types');

const ERROR_TYPES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/**
 * The key of a method of what can be transferred, besides a buffer. It gives the object that will
 * arrive and a function that hands over to it, or nothing if that has been done before.
 */
const prepareTransfer = Symbol('prepareTransfer');

/** @param {unknown} value */
function refusal(value, verb = 'cloned') {
  const name = typeof value === 'object' && value ? `#<${classOf(value)}>` : String(value);
  const { DOMException } = require('./dom-exception');
  return new DOMException(`${name} could not be ${verb}.`, 'DataCloneError');
}

/**
 * @param {object} object
 * @param {string} key
 * @param {unknown} value
 */
function define(object, key, value, enumerable = false) {
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

/** @param {ArrayBuffer} buffer */
function copyOfBuffer(buffer) {
  try {
    return buffer.slice(0);
  } catch {
    // It has been transferred.
    throw refusal(buffer);
  }
}

/** @param {object} value */
function belongsToPage(value) {
  return (
    value instanceof require('./event-target').EventTarget ||
    value instanceof require('./event').Event
  );
}

/**
 * A copy of `value` without the other values that it holds.
 * @param {any} value
 * @param {Map<object, unknown>} copies
 */
function shellOf(value, copies) {
  const kind = proxyDetails(value) ? 'Proxy' : classOf(value);
  const Type = Reflect.get(globalThis, kind);
  if (browser && kind === 'Object' && belongsToPage(value)) throw refusal(value);
  if (['Object', 'Map', 'Set'].includes(kind)) return new Type();
  if (kind === 'Array') return new Array(value.length);
  if (kind === 'Date' || kind === 'RegExp') return new Type(value);
  if (kind === 'ArrayBuffer') return copyOfBuffer(value);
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

/** @param {any} item @returns {{ copy: unknown, handOver: () => void } | undefined} */
function transferOf(item) {
  if (classOf(item) !== 'ArrayBuffer') return item?.[prepareTransfer]?.();
  return { copy: copyOfBuffer(item), handOver: () => detach(item) };
}

/**
 * Copies `value`, and moves the objects in `items`. If it throws, none has been moved.
 * @param {unknown} value
 * @param {Iterable<object>} items
 */
function cloneAndTransfer(value, items) {
  const copies = new Map();
  const transfers = [...items].map((item) => {
    const transfer = !copies.has(item) && transferOf(item);
    if (!transfer) throw refusal(item, 'transferred');
    copies.set(item, transfer.copy);
    return transfer;
  });
  const data = copyOf(value, copies);
  for (const { handOver } of transfers) handOver();
  return { data, moved: transfers.map(({ copy }) => copy) };
}

/**
 * @template T
 * @param {T} value
 * @param {{ transfer?: Iterable<object> }} [options]
 * @returns {T}
 */
function structuredClone(value, options = undefined) {
  if (arguments.length === 0) {
    throw codedError(TypeError, 'ERR_MISSING_ARGS', 'The "value" argument must be specified');
  }
  return cloneAndTransfer(value, options?.transfer ?? []).data;
}

module.exports = { cloneAndTransfer, prepareTransfer, refusal, structuredClone };
