// util.types: what an object really is, whatever its prototype says.
'use strict';

const { classOf, proxyDetails } = require('../core/native');

/** @param {string[]} classes the engine's names for them */
function isOf(...classes) {
  return (/** @type {unknown} */ value) =>
    typeof value === 'object' && value !== null && classes.includes(classOf(value));
}

/** @param {string[]} tags */
function isFunctionOf(...tags) {
  return (/** @type {any} */ value) =>
    typeof value === 'function' && tags.includes(value[Symbol.toStringTag]);
}

/** @type {Record<string, (value: unknown) => boolean>} */
const types = {
  isAnyArrayBuffer: isOf('ArrayBuffer', 'SharedArrayBuffer'),
  isArgumentsObject: isOf('Arguments'),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: isFunctionOf('AsyncFunction', 'AsyncGeneratorFunction'),
  isBoxedPrimitive: isOf('BigInt', 'Boolean', 'Number', 'String', 'Symbol'),
  isGeneratorFunction: isFunctionOf('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: isOf('Generator', 'AsyncGenerator'),
  isMapIterator: isOf('Map Iterator'),
  isModuleNamespaceObject: (/** @type {any} */ value) =>
    value?.[Symbol.toStringTag] === 'Module' && Object.getPrototypeOf(value) === null,
  isNativeError: (value) =>
    typeof value === 'object' && value !== null && classOf(value).endsWith('Error'),
  isProxy: (value) => proxyDetails(value) !== undefined,
  isSetIterator: isOf('Set Iterator'),
  isTypedArray: (value) => ArrayBuffer.isView(value) && classOf(value) !== 'DataView',
};

const CLASSES = `ArrayBuffer SharedArrayBuffer DataView Date Map Promise RegExp Set WeakMap WeakSet
  Int8Array Int16Array Int32Array BigInt64Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array
  BigUint64Array Float32Array Float64Array`;
for (const name of CLASSES.split(/\s+/)) types[`is${name}`] = isOf(name);
for (const name of ['BigInt', 'Boolean', 'Number', 'String', 'Symbol']) {
  types[`is${name}Object`] = isOf(name);
}

module.exports = types;
