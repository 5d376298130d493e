// Notices when the timer functions have been replaced, as fake timers do. A setter on them would
// upset the libraries that spy on them, so they are looked at: around each test and hook, and at a
// moment when fakes have just been installed.
'use strict';

const { addon } = require('../addon.js');
const { watch } = require('../wrap.js');

/** A spy takes one function. Fake timers take both of a pair, since only they know their ids. */
const PAIRS = [
  ['setTimeout', 'clearTimeout'],
  ['setInterval', 'clearInterval'],
  ['setImmediate', 'clearImmediate'],
];

const { getOwnPropertyDescriptor } = Object;
/** @type {WeakSet<object>} the timer functions that Node or an environment such as jsdom gave */
const real = new WeakSet();
/** @type {WeakSet<object>} */
const watchedRealms = new WeakSet();
/** @type {object} the globals that the tests see */
let scope = globalThis;
/** @type {number | undefined} the part that was last told of the fakes which are in place */
let told;

/**
 * A getter is left alone: jest has one until a global is first used, and after its file is done.
 * @type {(global: object, name: string) => any}
 */
const valueOf = (global, name) => getOwnPropertyDescriptor(global, name)?.value;

/** @param {object} global */
function learnReal(global) {
  for (const name of PAIRS.flat()) {
    const value = valueOf(global, name);
    // A runner's settings may have installed fakes already, and those carry their clock or calls.
    if (typeof value === 'function' && !('clock' in value || 'mock' in value)) real.add(value);
  }
}

/** @param {string} name */
function isReplaced(name) {
  const value = valueOf(scope, name);
  return typeof value === 'function' && !real.has(value);
}

/** @param {number} [part] the one to tell; by default that of the running code */
function lookForFakes(part) {
  const replaced = PAIRS.filter((pair) => pair.every(isReplaced));
  if (!replaced.length) return void (told = undefined);
  part ??= addon.currentPart();
  if (part !== told) addon.unseen(addon.reasons.fake, part, replaced[0][0]);
  told = part;
}

/**
 * \@sinonjs/fake-timers, which is inside jest's, vitest's and sinon's, calls this on each function
 * that it has put in place. A test may take them away again before it returns.
 * @param {ObjectConstructor} realm
 */
function watchInstalls(realm) {
  if (watchedRealms.has(realm)) return;
  watchedRealms.add(realm);
  watch(realm, 'defineProperties', (_self, [target]) => {
    if (typeof target === 'function' && told === undefined) lookForFakes();
  });
}

/**
 * @param {object} global the globals of the tests that are about to run
 * @param {ObjectConstructor} [realm] their `Object`, if they have a context of their own
 */
function watchFakes(global, realm = Object) {
  if (global !== scope) learnReal(global);
  scope = global;
  watchInstalls(Object);
  watchInstalls(realm);
}

module.exports = { learnReal, lookForFakes, watchFakes };
