// `performance`: the clock, with marks and measures on it.
'use strict';

const { binding, now } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const { codedError } = require('./errors');

const { timeOrigin } = /** @type {import('../core/bindings').Process} */ (binding('process'));

/** @typedef {{name: string, entryType: string, startTime: number, duration: number, detail: unknown}} Entry */

/** @type {Entry[]} */
let entries = [];

/** @this {object} */
function toJSON() {
  return { ...this };
}

/**
 * @param {string} entryType
 * @param {string} name
 * @param {number} startTime
 * @param {number} end
 * @param {unknown} given
 */
function record(entryType, name, startTime, end, given = null) {
  const detail = given === null ? null : require('./clone').structuredClone(given);
  const entry = { name: `${name}`, entryType, startTime, duration: end - startTime, detail };
  Object.defineProperty(entry, 'toJSON', { value: toJSON });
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
  /** @param {string} name @param {{startTime?: number, detail?: unknown}} [options] */
  mark(name, options) {
    const time = options?.startTime ?? now();
    return record('mark', name, time, time, options?.detail);
  },
  /**
   * @param {string} name
   * @param {string | {start?: string | number, end?: string | number, duration?: number, detail?: unknown}} [from]
   * @param {string} [to]
   */
  measure(name, from, to) {
    const given = typeof from === 'object' ? { ...from } : { start: from };
    const { start, end = to, duration, detail } = given;
    const isTimedFromStart = end === undefined && start !== undefined && duration !== undefined;
    const last = isTimedFromStart ? timeOf(start) + duration : timeOf(end ?? now());
    const first = timeOf(start ?? (duration === undefined ? 0 : last - duration));
    return record('measure', name, first, last, detail);
  },
  getEntries: () => find(),
  getEntriesByType: (/** @type {string} */ type) => find(type),
  getEntriesByName: (/** @type {string} */ name, /** @type {string=} */ type) => find(type, name),
  clearMarks: (/** @type {string=} */ name) => clear('mark', name),
  clearMeasures: (/** @type {string=} */ name) => clear('measure', name),
};
Object.defineProperty(performance, 'toJSON', { value: () => ({ timeOrigin: timeOrigin() }) });
defineMissing(performance, 'performance');

exports.performance = performance;
