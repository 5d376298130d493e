// Deep equality, by Node's strict, loose and partial rules.
'use strict';

const { classOf } = require('../../core/native');
const { bytesOf } = require('../../shared/encodings');
const types = require('../../shared/types');

/**
 * In 'partial', the second value need only be a part of the first.
 * @typedef {'strict' | 'loose' | 'partial'} Mode
 */

/** Objects whose contents cannot be seen are equal only to themselves. */
const OPAQUE_CLASSES = ['Promise', 'WeakMap', 'WeakSet'];

/** @param {unknown} value */
function isObject(value) {
  return typeof value === 'object' && value !== null;
}

/** @param {unknown} a @param {unknown} b */
function isLooselyEqual(a, b) {
  // eslint-disable-next-line eqeqeq
  return a == b || Object.is(a, b);
}

class Comparison {
  /**
   * The pairs being compared. One met again is taken as equal, which ends a cycle.
   * @type {[object, object][]}
   */
  #path = [];

  /** @param {Mode} mode */
  constructor(mode) {
    this.mode = mode;
  }

  /**
   * @param {any} a
   * @param {any} b
   * @returns {boolean}
   */
  equal(a, b) {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b))
      return this.mode === 'loose' && !isObject(a) && !isObject(b) && isLooselyEqual(a, b);
    if (this.#path.some(([first, second]) => first === a && second === b)) return true;
    this.#path.push([a, b]);
    const result = this.#sameKind(a, b) && this.#sameContents(a, b) && this.#sameProperties(a, b);
    this.#path.pop();
    return result;
  }

  /** @param {object} a @param {object} b */
  #sameKind(a, b) {
    if (this.mode === 'strict' && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))
      return false;
    const { toString } = Object.prototype;
    return toString.call(a) === toString.call(b) && !OPAQUE_CLASSES.includes(classOf(a));
  }

  /**
   * What an object holds apart from its enumerable properties.
   * @param {any} a
   * @param {any} b
   */
  #sameContents(a, b) {
    const isPartial = this.mode === 'partial';
    if (Array.isArray(a))
      return isPartial
        ? this.#holdsInOrder(Object.values(a), Object.values(b))
        : a.length === b.length;
    if (types.isMap(a) || types.isSet(a))
      return (isPartial || a.size === b.size) && this.#holdsAll(a, b);
    if (types.isDate(a) || types.isBoxedPrimitive(a)) return Object.is(a.valueOf(), b.valueOf());
    if (types.isRegExp(a)) return `${a}` === `${b}` && a.lastIndex === b.lastIndex;
    if (types.isAnyArrayBuffer(a) || types.isDataView(a)) return this.equal(bytesOf(a), bytesOf(b));
    if (!(a instanceof Error)) return true;
    return ['name', 'message', 'cause', 'errors'].every(
      (key) => (isPartial && !b[key]) || this.equal(Reflect.get(a, key), b[key]),
    );
  }

  /** @param {unknown[]} a @param {unknown[]} b */
  #holdsInOrder(a, b) {
    let matched = 0;
    for (const item of a) if (matched < b.length && this.equal(item, b[matched])) matched++;
    return matched === b.length;
  }

  /**
   * Whether each entry of `b` has an equal of its own in `a`.
   * @param {Map<any, any>} a
   * @param {Map<any, any>} b or sets
   */
  #holdsAll(a, b) {
    const unmatched = new Map(a.entries());
    for (const [key, value] of b.entries()) {
      const isTwin = (/** @type {unknown} */ other) =>
        unmatched.has(other) && this.equal(other, key) && this.equal(unmatched.get(other), value);
      const twins = isTwin(key) ? [key] : [...unmatched.keys()].filter(isTwin);
      if (twins.length === 0) return false;
      unmatched.delete(twins[0]);
    }
    return true;
  }

  /** @param {any} a @param {any} b */
  #sameProperties(a, b) {
    if (this.mode === 'partial' && Array.isArray(a)) return true;
    const keysOf = (/** @type {object} */ object) =>
      this.mode === 'loose'
        ? Object.keys(object)
        : Reflect.ownKeys(object).filter((key) => isListed(object, key));
    const keys = keysOf(b);
    if (this.mode !== 'partial' && keysOf(a).length !== keys.length) return false;
    return keys.every((key) => isListed(a, key) && this.equal(a[key], b[key]));
  }
}

/** @param {object} object @param {PropertyKey} key */
function isListed(object, key) {
  return Object.prototype.propertyIsEnumerable.call(object, key);
}

/**
 * @param {unknown} a
 * @param {unknown} b
 * @param {Mode} [mode]
 */
function isDeepEqual(a, b, mode = 'strict') {
  return new Comparison(mode).equal(a, b);
}

module.exports = { isDeepEqual, isLooselyEqual };
