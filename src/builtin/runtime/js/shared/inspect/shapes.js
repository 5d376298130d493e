// What each kind of object looks like in print: its brackets and what goes between them.
'use strict';

const { classOf, promiseDetails } = require('../../core/native');
const types = require('../types');
const { more, showPrimitive } = require('./primitives');

/** @typedef {import('./inspect').Printer} Printer */

/**
 * @typedef {object} Subject
 * @property {any} value
 * @property {string | null} className null if it has no prototype
 * @property {string} tag its Symbol.toStringTag, where that says more than the class does
 * @property {(string | symbol)[]} keys
 */

/**
 * @typedef {object} Shape
 * @property {string} [label] stands alone if there are no entries, and before '{' otherwise
 * @property {string} [open]
 * @property {boolean} [isList] closes with ']', and may be set in columns
 * @property {() => string[]} [contents] the entries that come before the properties
 * @property {boolean} [isEmpty] the contents would be none
 * @property {(string | symbol)[]} [keys] the properties, if not the subject's
 */

/**
 * Such as 'Map(2)' or 'Object [Generator]'.
 * @param {Subject} subject
 * @param {string} kind
 */
function title({ className, tag }, kind, size = '') {
  const name = className === null ? `[${kind}${size}: null prototype]` : className + size;
  return tag && tag !== (className ?? kind) ? `${name} [${tag}]` : name;
}

/** @param {string | symbol} key */
function isIndex(key) {
  return typeof key === 'string' && /^(0|[1-9]\d*)$/.test(key) && Number(key) < 2 ** 32 - 1;
}

/**
 * Indices come first, and there may be millions.
 * @param {(string | symbol)[]} keys
 */
function namedKeys(keys) {
  let first = keys.length;
  while (first > 0 && !isIndex(keys[first - 1])) first--;
  return keys.slice(first);
}

/**
 * The first few of `items`, and a count of the rest.
 * @template T
 * @param {Iterable<T>} items
 * @param {number} size
 * @param {Printer} printer
 * @param {(item: T) => string} show
 */
function someOf(items, size, printer, show = (item) => printer.nested(item)) {
  const entries = [];
  for (const item of items) {
    if (entries.length >= printer.options.maxArrayLength) break;
    entries.push(show(item));
  }
  return entries.length < size ? [...entries, more(size - entries.length, 'item')] : entries;
}

/** @param {unknown[]} array @param {Printer} printer */
function arrayEntries(array, printer) {
  const entries = [];
  let next = 0;
  while (next < array.length && entries.length < printer.options.maxArrayLength) {
    if (Object.hasOwn(array, next)) {
      entries.push(printer.propertyValue(array, next++));
      continue;
    }
    const filled = Object.keys(array).find((key) => isIndex(key) && Number(key) > next);
    const holes = Number(filled ?? array.length) - next;
    entries.push(
      printer.options.stylize(`<${holes} empty item${holes > 1 ? 's' : ''}>`, 'undefined'),
    );
    next += holes;
  }
  return next < array.length ? [...entries, more(array.length - next, 'item')] : entries;
}

/**
 * @param {Subject} subject
 * @param {Printer} printer
 * @returns {Shape}
 */
function listShape(subject, printer) {
  const { value, className, tag } = subject;
  const isArray = Array.isArray(value);
  const isPlain = isArray && className === 'Array' && !tag;
  const kind = isArray ? 'Array' : classOf(value);
  return {
    open: isPlain ? '[' : `${title(subject, kind, `(${value.length})`)} [`,
    isList: true,
    isEmpty: value.length === 0,
    keys: namedKeys(subject.keys),
    contents: () => (isArray ? arrayEntries(value, printer) : someOf(value, value.length, printer)),
  };
}

/**
 * @param {Subject} subject
 * @param {Printer} printer
 * @returns {Shape}
 */
function collectionShape(subject, printer) {
  const { value } = subject;
  const isMap = types.isMap(value);
  const { prototype } = isMap ? Map : Set;
  const size = Reflect.get(prototype, 'size', value);
  /** @param {unknown[]} pair */
  const show = ([key, item]) => printer.nested(key) + (isMap ? ` => ${printer.nested(item)}` : '');
  return {
    open: `${title(subject, classOf(value), `(${size})`)} {`,
    isEmpty: size === 0,
    contents: () => someOf(Reflect.apply(prototype.entries, value, []), size, printer, show),
  };
}

/**
 * The engine cannot look into an iterator without using it up, so this one is read to its end and
 * then given a `next` that yields the same items again.
 * @param {Subject} subject
 * @param {Printer} printer
 * @returns {Shape}
 */
function iteratorShape({ value, keys }, printer) {
  const items = [...value];
  const replay = items.values();
  Object.defineProperty(value, 'next', { value: () => replay.next(), configurable: true });
  const arePairs =
    items.length > 0 && items.every((item) => Array.isArray(item) && item.length === 2);
  const name = value[Symbol.toStringTag];
  return {
    open: `[${arePairs ? name.replace('Iterator', 'Entries') : name}] {`,
    keys: keys.filter((key) => key !== 'next'),
    contents: () => (items.length > 0 ? someOf(items, items.length, printer) : ['']),
  };
}

/**
 * @param {Subject} subject
 * @param {Printer} printer
 * @returns {Shape}
 */
function functionShape({ value, className, tag }, { options }) {
  const source = Function.prototype.toString.call(value);
  const tagged = tag && tag !== className ? ` [${tag}]` : '';
  if (/^class[\s{/]/.test(source) && !/^class\s*\(/.test(source)) {
    const name = (Object.hasOwn(value, 'name') && value.name) || '(anonymous)';
    const parent = Object.getPrototypeOf(value)?.name;
    const label = `[class ${name}${tagged}${parent ? ` extends ${parent}` : ''}]`;
    return { label: options.stylize(label, 'special') };
  }
  const kind =
    (types.isAsyncFunction(value) ? 'Async' : '') +
    (types.isGeneratorFunction(value) ? 'GeneratorFunction' : 'Function');
  const orphan = className === null ? ' (null prototype)' : '';
  const name = value.name === '' ? ' (anonymous)' : `: ${String(value.name)}`;
  const subclass = className !== null && className !== kind ? ` ${className}` : '';
  return { label: options.stylize(`[${kind}${orphan}${name}]${subclass}${tagged}`, 'special') };
}

/**
 * @param {Subject} subject
 * @param {string} kind
 * @param {string} text
 * @param {Printer} printer
 */
function literalShape(subject, kind, text, { options }) {
  const name = title(subject, kind);
  return { label: options.stylize(name === kind ? text : `${name} ${text}`, kind.toLowerCase()) };
}

/**
 * @param {Subject} subject
 * @param {Printer} printer
 * @returns {Shape}
 */
function boxedShape({ value, className, keys }, { options }) {
  const kind = classOf(value);
  const primitive = Reflect.get(globalThis, kind).prototype.valueOf.call(value);
  const text = showPrimitive(primitive, { ...options, stylize: (plain) => plain }, 0);
  const subclass = className === kind ? '' : ` (${className ?? 'null prototype'})`;
  return {
    label: options.stylize(`[${kind}${subclass}: ${text}]`, typeof primitive),
    keys: kind === 'String' ? namedKeys(keys) : keys,
  };
}

/**
 * Bytes in hexadecimal, up to `limit` of them.
 * @param {Uint8Array} bytes
 * @param {number} limit
 */
function showBytes(bytes, limit) {
  const pairs = Array.from(bytes.subarray(0, limit), (byte) => byte.toString(16).padStart(2, '0'));
  if (bytes.length > limit) pairs.push(more(bytes.length - limit, 'byte'));
  return pairs.join(' ');
}

/** @param {Promise<unknown>} promise @param {Printer} printer */
function promiseEntry(promise, printer) {
  const { state, value } = promiseDetails(promise) ?? {};
  if (state === 'fulfilled') return printer.nested(value);
  const mark = printer.options.stylize(`<${state}>`, 'special');
  return state === 'pending' ? mark : `${mark} ${printer.nested(value)}`;
}

/**
 * @param {Subject} subject
 * @param {Printer} printer
 * @returns {Shape}
 */
function shapeOf(subject, printer) {
  const { value, className, tag, keys } = subject;
  const { stylize, maxArrayLength } = printer.options;
  if (typeof value === 'function') return functionShape(subject, printer);
  if (Array.isArray(value) || types.isTypedArray(value)) return listShape(subject, printer);
  if (types.isBoxedPrimitive(value)) return boxedShape(subject, printer);
  if (types.isNativeError(value) || value instanceof Error) {
    return require('./errors').describeError(value, title(subject, 'Error'), keys, printer.indent);
  }
  if (types.isMapIterator(value) || types.isSetIterator(value))
    return iteratorShape(subject, printer);
  if (types.isModuleNamespaceObject(value)) return { open: '[Module: null prototype] {' };

  const kind = classOf(value);
  const open = `${title(subject, kind)} {`;
  switch (kind) {
    case 'Map':
    case 'Set':
      return collectionShape(subject, printer);
    case 'Date': {
      const date = new Date(Date.prototype.getTime.call(value));
      return literalShape(subject, kind, date.toJSON() ?? 'Invalid Date', printer);
    }
    case 'RegExp':
      return literalShape(subject, kind, String(new RegExp(value)), printer);
    case 'Promise':
      return { open, contents: () => [promiseEntry(value, printer)] };
    case 'WeakMap':
    case 'WeakSet':
      return { open, contents: () => [stylize('<items unknown>', 'special')] };
    case 'ArrayBuffer':
    case 'SharedArrayBuffer': {
      const bytes = showBytes(new Uint8Array(value), maxArrayLength);
      const entry = `${stylize('[Uint8Contents]', 'special')}: <${bytes}>`;
      return { open, keys: ['byteLength', ...keys], contents: () => [entry] };
    }
    case 'DataView':
      return { open, keys: ['byteLength', 'byteOffset', 'buffer', ...keys] };
    case 'Arguments':
      return { open: '[Arguments] {' };
    default:
      return { open: className === 'Object' && !tag ? '{' : `${title(subject, 'Object')} {` };
  }
}

module.exports = { shapeOf, showBytes, title };
