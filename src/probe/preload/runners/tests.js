// What the runners share: a test as a part of the trace. Each runner names a test by an object of
// its own.
'use strict';

const { stripVTControlCharacters } = require('node:util');
const { addon } = require('../addon.js');
const { apply } = require('../wrap.js');
const { lookForFakes } = require('./fakes.js');

/** A failed comparison may carry both of its values, whole. */
const MAX_MESSAGE_LENGTH = 4000;

/** @typedef {'passed' | 'failed' | 'skipped'} Verdict */

/** @type {WeakMap<object, {part: number, isOpen: boolean, verdict?: Verdict}>} */
const known = new WeakMap();

/**
 * Begins a test, or another attempt at one that has ended. One that is under way is left as it is.
 * @param {object} test
 * @param {unknown[]} names those of its suites, outermost first, and then its own
 * @param {unknown} place from addon.here(), or its function
 * @param {number} [outer]
 */
function begin(test, names, place, outer) {
  let state = known.get(test);
  if (!state) {
    const name = names.filter(Boolean).join(' > ');
    state = { part: addon.beginPart(addon.partKinds.test, name, outer, place), isOpen: true };
    known.set(test, state);
  } else if (!state.isOpen) {
    Object.assign(state, { isOpen: true, verdict: undefined });
    addon.reopenPart(state.part);
  }
  lookForFakes(state.part);
  return state.part;
}

/** @param {any} error whatever was thrown */
function messageOf(error) {
  try {
    const text = String(error?.message || (error ?? ''));
    return stripVTControlCharacters(text.slice(0, MAX_MESSAGE_LENGTH));
  } catch {
    return 'a value that cannot be shown';
  }
}

/**
 * Ends a test that has begun, or corrects the verdict of one that has ended.
 * @type {(test: object, verdict: Verdict, error?: unknown) => void}
 */
function end(test, verdict, error) {
  const state = known.get(test);
  if (!state || state.verdict === verdict) return;
  Object.assign(state, { isOpen: false, verdict });
  addon.endPart(
    state.part,
    addon.verdicts[verdict],
    0,
    verdict === 'failed' ? messageOf(error) : '',
  );
}

/** @param {object | undefined} test 0 if it has not begun */
const partOf = (test) => (test && known.get(test)?.part) ?? 0;

/**
 * A trap that makes its call in a part, and leaves the caller in its own.
 * @param {(self: any, args: any[]) => number} choosePart
 * @returns {import('../wrap.js').Trap}
 */
const inPart = (choosePart) =>
  function runInPart(original, self, args) {
    const part = choosePart(self, args);
    const outer = addon.enterPart(part);
    try {
      return apply(original, self, args);
    } finally {
      if (part) lookForFakes(part);
      addon.enterPart(outer);
    }
  };

/**
 * Calls `listener` after each assignment to `object[key]`, and `reader` before each read.
 * @param {any} object
 * @param {string} key
 * @param {(value: any) => void} listener
 * @param {() => void} [reader]
 */
function watchField(object, key, listener, reader) {
  let value = object[key];
  // A key that was missing stays out of copies until it is set.
  let enumerable = key in object;
  Object.defineProperty(object, key, {
    enumerable,
    configurable: true,
    get: () => (reader?.(), value),
    set(next) {
      value = next;
      if (!enumerable) Object.defineProperty(object, key, { enumerable: (enumerable = true) });
      listener(next);
    },
  });
}

module.exports = { begin, end, inPart, partOf, watchField };
