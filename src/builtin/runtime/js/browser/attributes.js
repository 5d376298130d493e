// classList, style and dataset. Each keeps its state in the element's attributes, so that a change
// through it is a mutation like any other.
'use strict';

/** @typedef {import('./element').Element} Element */

/** @param {string} name */
function hyphenate(name) {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** @param {Element} element */
function classesOf(element) {
  return [...new Set(element.getAttribute('class')?.match(/\S+/g))];
}

class DOMTokenList {
  #element;

  /** @param {Element} element */
  constructor(element) {
    this.#element = element;
  }

  /** @param {string[]} names */
  #store(names) {
    if (names.length === 0 && !this.#element.hasAttribute('class')) return;
    this.#element.setAttribute('class', [...new Set(names)].join(' '));
  }

  get length() {
    return [...this].length;
  }
  get value() {
    return this.#element.getAttribute('class') ?? '';
  }

  [Symbol.iterator]() {
    return classesOf(this.#element).values();
  }

  toString() {
    return this.value;
  }

  /** @param {string} name */
  contains(name) {
    return [...this].includes(name);
  }

  /** @param {string[]} names */
  add(...names) {
    this.#store([...this, ...names]);
  }

  /** @param {string[]} names */
  remove(...names) {
    this.#store([...this].filter((name) => !names.includes(name)));
  }

  /** @param {string} name */
  toggle(name, wanted = !this.contains(name)) {
    if (wanted && !this.contains(name)) this.add(name);
    if (!wanted && this.contains(name)) this.remove(name);
    return Boolean(wanted);
  }

  /** @param {string} old @param {string} name */
  replace(old, name) {
    if (!this.contains(old)) return false;
    this.#store([...this].map((each) => (each === old ? name : each)));
    return true;
  }
}

/**
 * Values are kept as they were written: nothing here knows CSS.
 * @param {Element} element
 */
function styleOf(element) {
  const read = () => {
    const found = (element.getAttribute('style') ?? '').matchAll(/([\w-]+)\s*:\s*([^;]*)/g);
    return new Map(Array.from(found, ([, name, value]) => [name, value.trim()]));
  };
  const style = {
    get cssText() {
      return Array.from(read(), ([name, value]) => `${name}: ${value};`).join(' ');
    },
    set cssText(text) {
      element.setAttribute('style', text);
    },
    getPropertyValue: (/** @type {string} */ name) => read().get(name) ?? '',
    removeProperty: (/** @type {string} */ name) => style.setProperty(name, ''),
    /** @param {string} name @param {unknown} value */
    setProperty(name, value) {
      const text = `${value ?? ''}`;
      if (text === style.getPropertyValue(name)) return;
      const kept = [...read().set(name, text)].filter(([, each]) => each);
      style.cssText = kept.map((pair) => `${pair.join(': ')};`).join(' ');
    },
  };
  return new Proxy(style, {
    get: (_, key) =>
      key in style || typeof key === 'symbol'
        ? Reflect.get(style, key)
        : style.getPropertyValue(hyphenate(key)),
    set(_, key, value) {
      if (key === 'cssText') style.cssText = value;
      else style.setProperty(hyphenate(String(key)), value);
      return true;
    },
  });
}

/** @param {Element} element */
function datasetOf(element) {
  const attribute = (/** @type {string | symbol} */ key) => `data-${hyphenate(String(key))}`;
  const read = (/** @type {string | symbol} */ key) =>
    element.getAttribute(attribute(key)) ?? undefined;
  return new Proxy(
    {},
    {
      get: (plain, key) => read(key) ?? Reflect.get(plain, key),
      has: (_, key) => read(key) !== undefined,
      set(_, key, value) {
        element.setAttribute(attribute(key), value);
        return true;
      },
      deleteProperty(_, key) {
        element.removeAttribute(attribute(key));
        return true;
      },
      ownKeys: () =>
        element
          .getAttributeNames()
          .filter((name) => name.startsWith('data-'))
          .map((name) =>
            name.slice('data-'.length).replace(/-[a-z]/g, (pair) => pair[1].toUpperCase()),
          ),
      getOwnPropertyDescriptor: (_, key) =>
        read(key) === undefined
          ? undefined
          : { value: read(key), enumerable: true, configurable: true },
    },
  );
}

module.exports = { classesOf, datasetOf, DOMTokenList, styleOf };
