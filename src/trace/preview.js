// What a trace keeps of a promise's value: one short line, the same from either producer. It looks
// only at data properties, so none of the program's getters or proxies ever runs.
'use strict';

const { apply, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { keys } = Object;
const { isArray } = Array;
const { isView } = ArrayBuffer;
const viewLength = /** @type {() => number} */ (
  getOwnPropertyDescriptor(/** @type {object} */ (getPrototypeOf(Uint8Array.prototype)), 'length')
    ?.get
);

/** A line stops growing once it is this long. */
const MAX_LENGTH = 48;
/** What lies deeper than this is only named. */
const MAX_DEPTH = 2;

/** @param {string} text */
function clip(text) {
  const kept = text.slice(0, MAX_LENGTH).replace(/[\ud800-\udbff]$/, '');
  return kept.replaceAll('\n', '\\n') + (kept.length < text.length ? '…' : '');
}

/**
 * @param {{isProxy(value: object): boolean, isError(value: object): boolean}} kinds
 * @returns {(value: unknown) => string}
 */
function newPreview({ isProxy, isError }) {
  /**
   * A data property, own or inherited.
   * @param {any} object
   * @param {string} key
   */
  function read(object, key) {
    for (; Object(object) === object && !isProxy(object); object = getPrototypeOf(object)) {
      const descriptor = getOwnPropertyDescriptor(object, key);
      if (descriptor) return descriptor.value;
    }
    return undefined;
  }

  /** @param {unknown} object @param {string} key */
  function readText(object, key) {
    const value = read(object, key);
    return typeof value === 'string' ? clip(value) : '';
  }

  /** @param {object} object @param {string | number} key @param {number} depth */
  function showProperty(object, key, depth) {
    const descriptor = getOwnPropertyDescriptor(object, key);
    if (!descriptor) return '(empty)';
    return 'value' in descriptor ? show(descriptor.value, depth + 1) : '(getter)';
  }

  /** @param {number} count @param {(index: number) => string} showItem */
  function list(count, showItem) {
    let text = '';
    for (let i = 0; i < count; i++) {
      if (text.length >= MAX_LENGTH) return `${text}, …`;
      text += (i ? ', ' : '') + showItem(i);
    }
    return text;
  }

  /** @param {object} object @param {number} depth @returns {string} */
  function showObject(object, depth) {
    if (isProxy(object)) return 'Proxy';
    if (typeof object === 'function') return `function ${readText(object, 'name')}`.trimEnd();
    const maker = readText(read(getPrototypeOf(object), 'constructor'), 'name');
    if (isError(object)) {
      const message = readText(object, 'message');
      const name = readText(object, 'name') || maker;
      return message ? `${name}: ${message}` : name;
    }
    if (isView(object))
      return maker === 'DataView' ? maker : `${maker}(${apply(viewLength, object, [])})`;
    if (isArray(object)) {
      if (depth === MAX_DEPTH) return '[…]';
      return `[${list(object.length, (i) => showProperty(object, i, depth))}]`;
    }
    const title = maker && maker !== 'Object' ? `${maker} ` : '';
    const names = depth < MAX_DEPTH ? keys(object) : undefined;
    // An instance with no fields, such as a Map, need not be empty.
    if (!names?.length) return names && !title ? '{}' : `${title}{…}`;
    const field = (/** @type {number} */ i) =>
      `${clip(names[i])}: ${showProperty(object, names[i], depth)}`;
    return `${title}{ ${list(names.length, field)} }`;
  }

  /** @param {unknown} value @param {number} depth @returns {string} */
  function show(value, depth) {
    if (typeof value === 'string') return `'${clip(value)}'`;
    if (typeof value === 'bigint') return `${clip(`${value}`)}n`;
    if (Object(value) === value) return showObject(/** @type {object} */ (value), depth);
    return Object.is(value, -0) ? '-0' : clip(String(value));
  }

  return (value) => show(value, 0);
}

module.exports = { newPreview };
