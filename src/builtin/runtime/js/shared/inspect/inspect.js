// util.inspect: walks a value and prints it as Node 24 does. Getters are named, not run.
'use strict';

const native = require('../../core/library');
const { classOf, lazy, lazyGetters, proxyDetails } = require('../../core/native');
const { showKey, showPrimitive } = require('./primitives');

const custom = Symbol.for('nodejs.util.inspect.custom');
const INDENT = 2;

const defaultOptions = {
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10_000,
  breakLength: 80,
  compact: /** @type {number | boolean} */ (3),
  sorted: /** @type {boolean | ((a: string, b: string) => number)} */ (false),
  getters: /** @type {boolean | 'get' | 'set'} */ (false),
  numericSeparator: false,
};

/** @typedef {typeof defaultOptions & { stylize(text: string, style: string): string }} Options */

/** @param {object} object @returns {object} */
function withoutProxies(object) {
  const details = proxyDetails(object);
  return details?.target ? withoutProxies(details.target) : object;
}

/**
 * The name of the nearest class that `object` is an instance of.
 * @param {object} object
 */
function findClassName(object) {
  for (let link = object; link !== null; link = Object.getPrototypeOf(link)) {
    const maker = Object.getOwnPropertyDescriptor(link, 'constructor')?.value;
    if (typeof maker !== 'function' || !maker.name) continue;
    if (Object.prototype.isPrototypeOf.call(maker.prototype ?? {}, object))
      return String(maker.name);
  }
  return null;
}

/** @param {object} object @param {boolean} showHidden */
function keysOf(object, showHidden) {
  if (showHidden) return Reflect.ownKeys(object);
  const symbols = Object.getOwnPropertySymbols(object).filter((symbol) =>
    Object.prototype.propertyIsEnumerable.call(object, symbol),
  );
  return [...Object.keys(object), ...symbols];
}

/**
 * @param {any} value
 * @param {Options} options
 * @returns {import('./shapes').Subject}
 */
function subjectOf(value, options) {
  let className = findClassName(value);
  const prototype = Object.getPrototypeOf(value);
  if (className === null && prototype !== null) {
    const parent = inspect(prototype, { ...options, depth: -1, customInspect: false });
    className = `${classOf(value)} <${parent}>`;
  }
  const keys = keysOf(value, options.showHidden);
  const tag = value[Symbol.toStringTag];
  const isTelling = typeof tag === 'string' && !keys.includes(Symbol.toStringTag);
  return { value, className, tag: isTelling ? tag : '', keys };
}

/** One walk over a value. */
class Printer {
  indent = 0;
  /**
   * The objects being printed, outermost first.
   * @type {object[]}
   */
  #path = [];
  /**
   * The number of each object that was met inside itself.
   * @type {Map<object, number>}
   */
  #cycles = new Map();
  /** The level of the object that was expanded last. */
  #lastLevel = 0;

  /** @param {Options} options */
  constructor(options) {
    this.options = options;
  }

  /** @param {any} value @returns {string} */
  show(value) {
    const { options } = this;
    if (Object(value) !== value) return showPrimitive(value, options, this.indent);
    const proxy = proxyDetails(value);
    if (proxy?.target === null) return options.stylize('<Revoked Proxy>', 'special');
    if (proxy && options.showProxy) return `Proxy ${this.show([proxy.target, proxy.handler])}`;

    const object = withoutProxies(value);
    const replacement = options.customInspect ? this.#askObject(object, value) : value;
    if (replacement === value) return this.#showObject(object);
    if (typeof replacement === 'object') return this.show(replacement);
    return String(replacement).replaceAll('\n', `\n${' '.repeat(this.indent)}`);
  }

  /**
   * A value inside the object being printed.
   * @param {unknown} value
   */
  nested(value) {
    this.indent += INDENT;
    const text = this.show(value);
    this.indent -= INDENT;
    return text;
  }

  /** @param {any} object @param {PropertyKey} key */
  propertyValue(object, key) {
    const { get, set, value } = Object.getOwnPropertyDescriptor(object, key) ?? {
      value: object[key],
    };
    if (!get && !set) return this.nested(value);
    if (get && lazyGetters.has(get)) return this.nested(object[key]);
    const kind = [get && 'Getter', set && 'Setter'].filter(Boolean).join('/');
    const { getters } = this.options;
    const isWanted = getters === true || getters === (set ? 'set' : 'get');
    if (!get || !isWanted) return this.options.stylize(`[${kind}]`, 'special');
    try {
      const result = get.call(object);
      const text = this.nested(result);
      return Object(result) === result ? `[${kind}] ${text}` : `[${kind}: ${text}]`;
    } catch (error) {
      return `[${kind}: <Inspection threw (${/** @type {Error} */ (error).message})>]`;
    }
  }

  /**
   * What the object's own inspection method makes of it; `self` if it has none.
   * @param {any} object
   * @param {unknown} self the object, or the proxy that it was reached through
   */
  #askObject(object, self) {
    const method = object[custom];
    if (typeof method !== 'function' || method === inspect) return self;
    // On the prototype itself the method would find no instance's state.
    if (object.constructor?.prototype === object) return self;
    const depth = this.options.depth - this.#path.length;
    return method.call(self, depth, { ...this.options }, inspect);
  }

  /** @param {object} object */
  #showObject(object) {
    const { options } = this;
    if (this.#path.includes(object)) {
      if (!this.#cycles.has(object)) this.#cycles.set(object, this.#cycles.size + 1);
      return options.stylize(`[Circular *${this.#cycles.get(object)}]`, 'special');
    }
    const { shapeOf, title } = require('./shapes');
    const subject = subjectOf(object, options);
    const shape = shapeOf(subject, this);
    const keys = shape.keys ?? subject.keys;
    const isEmpty = keys.length === 0 && (shape.isEmpty ?? !shape.contents);
    if (isEmpty) return shape.label ?? `${shape.open}${shape.isList ? ']' : '}'}`;
    if (this.#path.length <= options.depth) return this.#expand(object, shape, keys);
    const name = title(subject, classOf(object));
    return options.stylize(subject.className === null ? name : `[${name}]`, 'special');
  }

  /**
   * @param {any} object
   * @param {import('./shapes').Shape} shape
   * @param {(string | symbol)[]} keys
   */
  #expand(object, { label = '', open = '{', isList, contents }, keys) {
    const { options } = this;
    const level = this.#path.push(object);
    this.#lastLevel = level;
    const entries = contents?.() ?? [];
    const firstSorted = isList ? entries.length : 0;
    for (const key of keys) {
      const enumerable = Object.prototype.propertyIsEnumerable.call(object, key);
      entries.push(`${showKey(key, enumerable, options)}: ${this.propertyValue(object, key)}`);
    }
    this.#path.pop();

    if (options.sorted) {
      const order = options.sorted === true ? undefined : options.sorted;
      entries.push(...entries.splice(firstSorted).sort(order));
    }
    if (this.#cycles.has(object)) {
      const mark = options.stylize(`<ref *${this.#cycles.get(object)}>`, 'special');
      label = label ? `${mark} ${label}` : mark;
    }
    const close = isList ? ']' : '}';
    const list = isList ? object : undefined;
    const block = { label, open, close, entries, list, height: this.#lastLevel - level };
    return require('./layout').layOut(block, options, this.indent);
  }
}

/** @param {string} text @param {string} style */
function stylizeInColor(text, style) {
  const { paint, styles } = require('./styles');
  return paint(text, styles[style]);
}

/**
 * @param {unknown} value
 * @param {Partial<Options> | boolean} [given] a boolean is `showHidden`, with the next two after it
 * @param {number | null} [depth]
 * @param {boolean} [colors]
 * @returns {string}
 */
function inspect(value, given, depth, colors) {
  /** @type {Options} */
  const options = { ...inspect.defaultOptions, stylize: (text) => text };
  if (depth !== undefined) options.depth = depth ?? Infinity;
  if (colors !== undefined) options.colors = colors;
  Object.assign(options, typeof given === 'boolean' ? { showHidden: given } : given);
  options.depth ??= Infinity;
  options.maxArrayLength ??= Infinity;
  options.maxStringLength ??= Infinity;
  if (options.colors) options.stylize = stylizeInColor;
  return native.offClock(() => new Printer(options).show(value));
}

inspect.custom = custom;
inspect.defaultOptions = defaultOptions;
lazy(inspect, 'colors', () => require('./styles').colors, true);
lazy(inspect, 'styles', () => require('./styles').styles, true);

module.exports = { inspect, Printer };
