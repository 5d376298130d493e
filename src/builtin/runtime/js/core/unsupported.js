// Errors and stand-ins for what this model lacks. Each names the command that would run the script.
'use strict';

const host = require('./host');
const { binding, browser } = require('./native');

const ASSIGNED = { writable: true, enumerable: true, configurable: true };

/** If nothing catches one of these, its message alone is reported. @type {WeakSet<object>} */
const unsupportedErrors = new WeakSet();

/** @param {string} word */
function quoteForShell(word) {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * The command that runs this script with `flag`, which may be empty.
 * @param {string} flag
 */
function commandWith(flag) {
  const { given, inFile } = require('./files').main();
  const args = /** @type {import('./bindings').Process} */ (binding('process')).args();
  const script = inFile ? quoteForShell(given) : given === '[eval]' ? '-e CODE' : 'FILE';
  const rest = args.length > 0 ? ['--', ...args.map(quoteForShell)] : [];
  return ['loopscope', flag, script, ...rest].filter(Boolean).join(' ');
}

/**
 * The error to throw for a part of Node that the built-in loop lacks: it names the way out.
 * @param {string} what such as 'fs.watch' or "the module 'http'"
 */
function unsupported(what) {
  const message = browser
    ? `the browser model does not have ${what}`
    : `the built-in loop does not have ${what}; try: ${commandWith('--node')}`;
  unsupportedErrors.add((host.untold = new Error(message)));
  return host.untold;
}

/** @param {unknown} error @returns {error is Error} */
function isUnsupported(error) {
  return unsupportedErrors.has(/** @type {object} */ (error));
}

/**
 * A stand-in that gives the hint even to a script that catches and prints its errors.
 * @param {string} name
 */
function missingFunction(name) {
  return function () {
    throw unsupported(name);
  };
}

/**
 * A stand-in that can be passed around and awaited, but not looked into.
 * @param {string} name
 * @param {object} [target] a missingFunction(), for a class
 */
function missingObject(name, target = {}) {
  /** @param {object} _ @param {string | symbol} key */
  const refuse = (_, key) => {
    throw unsupported(`${name}.${String(key)}`);
  };
  /** @param {string | symbol} key */
  const isHarmless = (key) =>
    key in target || key === 'then' || (typeof key === 'symbol' && key !== Symbol.iterator);
  return new Proxy(target, {
    get: (_, key) => (isHarmless(key) ? Reflect.get(target, key) : refuse(_, key)),
    // What inherits from a class may still have members of its own.
    set: (_, key, value, owner) =>
      typeof target === 'function' ? Reflect.set(target, key, value, owner) : refuse(_, key),
  });
}

/** What an ES module gets for importing each `name=`, by its getter. @type {WeakMap<object, object>} */
const importable = new WeakMap();

/**
 * Gives `object` a hidden stand-in for each member that missing.js lists for `owner`.
 * @param {object} object
 * @param {keyof typeof import('./missing').MEMBERS} owner
 * @param {string} [shownAs] the object's name in the hint
 */
function defineMissing(object, owner, shownAs = owner) {
  for (const entry of require('./missing').MEMBERS[owner].split(/\s+/)) {
    const name = entry.replace(/^@|[.=]$/g, '');
    const key = entry[0] === '@' ? Reflect.get(Symbol, name) : name;
    const what = entry[0] === '@' ? `${shownAs}[Symbol.${name}]` : `${shownAs}.${name}`;
    const refuse = missingFunction(what);
    if (entry.endsWith('=')) {
      importable.set(refuse, missingObject(what));
      /** @this {object} @param {unknown} value */
      const set = function (value) {
        Object.defineProperty(this, key, { value, ...ASSIGNED });
      };
      Object.defineProperty(object, key, { get: refuse, set, configurable: true });
    } else {
      const isClass = /^[A-Z]/.test(name);
      const callable = isClass ? missingObject(what, refuse) : refuse;
      const value = entry.endsWith('.') ? missingObject(what) : callable;
      Object.defineProperty(object, key, { value, ...ASSIGNED, enumerable: false });
    }
  }
}

/**
 * Reads a member of a built-in module for `import`, which reads them all and must not fail.
 * @param {any} exports
 * @param {string} name
 */
function importMember(exports, name) {
  const getter = Object.getOwnPropertyDescriptor(exports, name)?.get;
  return (getter && importable.get(getter)) ?? exports[name];
}

/**
 * Throws if `options` asks for something that missing.js lists for `owner`.
 * @param {any} options
 * @param {keyof typeof import('./missing').OPTIONS} owner
 */
function refuseOptions(options, owner) {
  for (const [name, harmless] of Object.entries(require('./missing').OPTIONS[owner])) {
    const value = options?.[name];
    if (value !== undefined && value !== null && !harmless.includes(value)) {
      throw unsupported(`the ${name} option of ${owner}`);
    }
  }
}

module.exports = {
  commandWith,
  defineMissing,
  importMember,
  isUnsupported,
  missingFunction,
  missingObject,
  refuseOptions,
  unsupported,
};
