// Errors and stand-ins for what this model lacks. Each names the command that would run the script.
'use strict';

const host = require('./host');
const { binding, browser } = require('./native');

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
 * Gives `object` a hidden method for each of `names`, which throws unsupported().
 * @param {object} object
 * @param {string} owner the object's own name, such as 'fs'
 * @param {string[]} names
 */
function defineUnsupported(object, owner, names) {
  for (const name of names) {
    const value = function () {
      throw unsupported(`${owner}.${name}`);
    };
    Object.defineProperty(object, name, { value, writable: true, configurable: true });
  }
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

module.exports = { commandWith, defineUnsupported, isUnsupported, missingFunction, unsupported };
