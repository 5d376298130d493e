// URLSearchParams and FormData: lists of names and values, all of them text.
'use strict';

const { decodeUtf8, encodeUtf8 } = require('../core/native');

/** @typedef {[string, string]} Pair */

/** The key of the method that puts other pairs in a list, and of what is told when it changes. */
const replace = Symbol('replace');
const onChange = Symbol('onChange');

class Pairs {
  /** @type {Pair[]} */
  #pairs = [];

  /** @param {Pair[]} pairs */
  [replace](pairs, tells = true) {
    this.#pairs = pairs;
    if (tells) /** @type {any} */ (this)[onChange]?.();
  }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    this.#pairs.push([`${name}`, `${value}`]);
    this[replace](this.#pairs);
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    const first = this.#pairs.find(([key]) => key === `${name}`);
    if (!first) return this.append(name, value);
    first[1] = `${value}`;
    this[replace](this.#pairs.filter((pair) => pair === first || pair[0] !== first[0]));
  }

  /** @param {unknown} name @param {unknown} [value] */
  delete(name, value) {
    this[replace](this.#pairs.filter((pair) => !fits(pair, name, value)));
  }

  /** @param {unknown} name @param {unknown} [value] */
  has(name, value) {
    return this.#pairs.some((pair) => fits(pair, name, value));
  }

  /** @param {unknown} name */
  getAll(name) {
    return this.#pairs.filter((pair) => fits(pair, name)).map(([, value]) => value);
  }

  /** @param {unknown} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  entries() {
    return this.#pairs.map((pair) => /** @type {Pair} */ ([...pair])).values();
  }

  keys() {
    return this.#pairs.map(([name]) => name).values();
  }

  values() {
    return this.#pairs.map(([, value]) => value).values();
  }

  /** @param {(value: string, name: string, list: Pairs) => void} visit @param {unknown} [self] */
  forEach(visit, self) {
    for (const [name, value] of this) visit.call(self, value, name, this);
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  /** @returns {string} */
  [Symbol.for('nodejs.util.inspect.custom')]() {
    const quote = (/** @type {string} */ text) =>
      require('../shared/inspect/inspect').inspect(text);
    const list = this.#pairs.map((pair) => pair.map(quote).join(' => ')).join(', ');
    return `${this.constructor.name} {${list && ` ${list} `}}`;
  }
}

/** @param {Pair} pair @param {unknown} name @param {unknown} [value] */
const fits = (pair, name, value) =>
  pair[0] === `${name}` && (value === undefined || pair[1] === `${value}`);

/**
 * Percent-encodes each character that `unsafe` finds.
 * @param {string} text
 * @param {RegExp} unsafe
 */
const escape = (text, unsafe) =>
  text.replace(unsafe, (character) =>
    Array.from(encodeUtf8(character), (byte) => `%${byte.toString(16).padStart(2, '0')}`)
      .join('')
      .toUpperCase(),
  );

/** @param {string} text */
const encode = (text) => escape(text, /[^\w*. -]/gu).replaceAll(' ', '+');

/** @param {string} text */
const decode = (text) =>
  text
    .replaceAll('+', ' ')
    .replace(/(%[\da-f]{2})+/gi, (run) =>
      decodeUtf8(Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16))),
    );

/** @param {string} query @returns {Pair[]} */
function parseQuery(query) {
  const pieces = query.replace(/^\?/, '').split('&').filter(Boolean);
  return pieces.map((piece) => {
    const [name, ...value] = piece.split('=');
    return [decode(name), decode(value.join('='))];
  });
}

class URLSearchParams extends Pairs {
  /** @param {any} [init] */
  constructor(init = '') {
    super();
    const isText = typeof init !== 'object' || init === null;
    const pairs = isText
      ? parseQuery(`${init}`)
      : init[Symbol.iterator]
        ? init
        : Object.entries(init);
    for (const [name, value] of pairs) this.append(name, value);
  }

  get size() {
    return [...this].length;
  }

  sort() {
    this[replace]([...this].sort(([a], [b]) => Number(a > b) - Number(a < b)));
  }

  toString() {
    return Array.from(this, (pair) => pair.map(encode).join('=')).join('&');
  }
}

class FormData extends Pairs {
  /** @param {import('./element').Element} [form] */
  constructor(form) {
    super();
    for (const [name, value] of form ? require('./forms').entriesOf(form) : [])
      this.append(name, value);
  }
}

module.exports = { escape, FormData, onChange, parseQuery, replace, URLSearchParams };
