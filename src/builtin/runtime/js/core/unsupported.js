// Errors and stand-ins for what this model lacks. Each names the way to a host that has it.
'use strict';

const host = require('./host');
const { binding, browser } = require('./native');
const { S_ } = require('./stored');

const ASSIGNED = { writable: true, enumerable: true, configurable: true };

/** @import { HostName, Hosts, Lack } from './bindings' */

const hosts = /** @type {Hosts} */ (binding('hosts'));

const WAYS = {
  builtin: { flag: '', press: S_('press {key} to run it on the built-in loop') },
  browser: { flag: '--browser', press: S_('press {key} to run it in the browser model') },
  node: { flag: '--node', press: S_('press {key} to run it on Node') },
};

/** If nothing catches one of these, its message alone is reported. @type {WeakMap<object, Lack>} */
const lacks = new WeakMap();

/** @param {string} word */
function quoteForShell(word) {
  return /^(?:[\p{L}\p{N}_@%+=:,.-]|\/)+$/u.test(word)
    ? word
    : `'${word.replaceAll("'", `'\\''`)}'`;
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
  return [hosts.calledAs(), flag, script, ...rest].filter(Boolean).join(' ');
}

/**
 * The end of a hint: a key in the viewer, and a command elsewhere.
 * @param {HostName} [name]
 */
function sayWayTo(name) {
  if (!name) return '';
  const { flag, press } = WAYS[name];
  const key = hosts.key();
  return `; ${key ? S_(press, { key }) : S_('try: {command}', { command: commandWith(flag) })}`;
}

/**
 * @param {string} what such as 'fs.watch' or "the module 'http'"
 * @param {Lack} [details] by default, Node has it
 * @returns {Lack}
 */
function lacking(what, details) {
  const other = details?.host ?? (browser ? undefined : 'node');
  const isShared = details?.isShared && !host.nodeModule;
  return { ...details, what, isShared, host: other && !hosts.hasFailed(other) ? other : undefined };
}

/** @param {Lack} lack */
function sayLacking({ what, host: other }) {
  const lack = browser
    ? S_('the browser model does not have {what}', { what })
    : S_('the built-in loop does not have {what}', { what });
  return lack + sayWayTo(other);
}

/**
 * The error to throw for what this model lacks: it names the way out.
 * @param {string} what
 * @param {Lack} [details]
 */
function unsupported(what, details) {
  const lack = lacking(what, details);
  lacks.set((host.lastLack = new Error(sayLacking(lack))), lack);
  return host.lastLack;
}

/** @param {unknown} error */
function lackOf(error) {
  return lacks.get(/** @type {object} */ (error));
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
 * The last read of each absent member, oldest first, for hints.js to explain a TypeError with.
 * `name` is as the script would write it, and `at` has the place, unless it was only imported.
 * @type {Map<string, { what: string, name: string, at?: Error }>}
 */
const absentReads = new Map();

/**
 * Notes that the script has read a member that is absent, and gives its value.
 * @param {string} what such as 'process.features'
 * @param {string} name such as 'features'
 */
function readAbsent(what, name) {
  absentReads.delete(what);
  absentReads.set(what, { what, name, at: new Error() });
  return undefined;
}

/** By the getter of a missing member. @type {WeakMap<object, string>} */
const gettersOfMissing = new WeakMap();

/** @param {object} object @param {PropertyKey} key @param {string} what @param {() => unknown} get */
function defineGetter(object, key, what, get) {
  /** @this {object} @param {unknown} value */
  const set = function (value) {
    Reflect.defineProperty(this, key, { value, ...ASSIGNED });
  };
  gettersOfMissing.set(get, what);
  Object.defineProperty(object, key, { get, set, configurable: true });
}

/**
 * Gives `object`, hidden, each member that missing.js lists for `owner`.
 * @param {object} object
 * @param {string} owner
 * @param {string} [shownAs] the object's name in the hint
 */
function defineMissing(object, owner, shownAs = owner) {
  const { ABSENT, STAND_INS } = require('./missing');
  for (const entry of ABSENT[owner]?.split(/\s+/) ?? []) {
    const isSymbol = entry[0] === '@';
    const name = isSymbol ? `[Symbol.${entry.slice(1)}]` : entry;
    const what = `${shownAs}${isSymbol ? '' : '.'}${name}`;
    const key = isSymbol ? Reflect.get(Symbol, entry.slice(1)) : entry;
    defineGetter(object, key, what, () => readAbsent(what, name));
  }
  for (const entry of STAND_INS[owner]?.split(/\s+/) ?? []) {
    const name = entry.replace('=', '');
    const what = `${shownAs}.${name}`;
    const value = missingFunction(what);
    if (name === entry)
      Object.defineProperty(object, name, { value, ...ASSIGNED, enumerable: false });
    else defineGetter(object, name, what, value);
  }
}

/**
 * Reads a member of a built-in module for `import`, which reads them all and must not fail.
 * @param {any} exports
 * @param {string} name
 */
function importMember(exports, name) {
  const getter = Object.getOwnPropertyDescriptor(exports, name)?.get;
  const what = getter && gettersOfMissing.get(getter);
  if (!what) return exports[name];
  if (!absentReads.has(what)) absentReads.set(what, { what, name });
  return undefined;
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
      throw unsupported(S_('the {name} option of {owner}', { name, owner }));
    }
  }
}

module.exports = {
  absentReads,
  defineMissing,
  hosts,
  importMember,
  lacking,
  lackOf,
  missingFunction,
  readAbsent,
  refuseOptions,
  sayLacking,
  sayWayTo,
  unsupported,
};
