// `performance`: the clock, with marks and measures on it.
'use strict';

const { binding, now } = require('../core/native');
const { defineUnsupported } = require('../core/unsupported');
const { codedError } = require('./errors');

const { timeOrigin } = /** @type {import('../core/bindings').Process} */ (binding('process'));

/** @typedef {{name: string, entryType: string, startTime: number, duration: number}} Entry */

/** @type {Entry[]} */
let entries = [];

/** @param {string} entryType @param {string} name @param {number} startTime @param {number} end */
function record(entryType, name, startTime, end) {
  const entry = { name: `${name}`, entryType, startTime, duration: end - startTime };
  entries.push(entry);
  return entry;
}

/** @param {string | undefined} type @param {string | undefined} name */
function matching(type, name) {
  return (/** @type {Entry} */ entry) =>
    (type === undefined || entry.entryType === type) && (name === undefined || entry.name === name);
}

/** @param {string} [type] @param {string} [name] */
function find(type, name) {
  return entries.filter(matching(type, name)).sort((a, b) => a.startTime - b.startTime);
}

/** @param {string} type @param {string} [name] */
function clear(type, name) {
  const matches = matching(type, name);
  entries = entries.filter((entry) => !matches(entry));
}

/** @param {string | number} mark */
function timeOf(mark) {
  if (typeof mark === 'number') return mark;
  const entry = entries.filter(matching('mark', mark)).pop();
  if (entry) return entry.startTime;
  throw codedError(
    SyntaxError,
    'ERR_INVALID_PERFORMANCE_MARK',
    `The "${mark}" performance mark has not been set`,
  );
}

const performance = {
  timeOrigin: timeOrigin(),
  now,
  /** @param {string} name @param {{startTime?: number}} [options] */
  mark(name, options) {
    const time = options?.startTime ?? now();
    return record('mark', name, time, time);
  },
  /**
   * @param {string} name
   * @param {string | {start?: string | number, end?: string | number}} [from]
   * @param {string} [to]
   */
  measure(name, from, to) {
    const { start = 0, end = now() } = typeof from === 'object' ? from : { start: from, end: to };
    return record('measure', name, timeOf(start), timeOf(end));
  },
  getEntries: () => find(),
  getEntriesByType: (/** @type {string} */ type) => find(type),
  getEntriesByName: (/** @type {string} */ name, /** @type {string=} */ type) => find(type, name),
  clearMarks: (/** @type {string=} */ name) => clear('mark', name),
  clearMeasures: (/** @type {string=} */ name) => clear('measure', name),
};
defineUnsupported(performance, 'performance', ['eventLoopUtilization', 'timerify']);

exports.performance = performance;
