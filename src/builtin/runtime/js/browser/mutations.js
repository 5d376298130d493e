// MutationObserver. However many changes there are, and observers, one microtask reports them all.
'use strict';

const { api } = require('../core/native');
const { owner } = require('./owner');
const { native } = require('./tasks');

/** @typedef {import('./node').Node} Node */

/**
 * @typedef {object} Change
 * @property {'attributes' | 'characterData' | 'childList'} type
 * @property {Node} target
 * @property {string} [attributeName]
 * @property {string | null} [oldValue]
 * @property {Node[]} [addedNodes]
 * @property {Node[]} [removedNodes]
 * @property {Node | null} [previousSibling]
 * @property {Node | null} [nextSibling]
 */

/**
 * An observer's private side.
 * @typedef {object} Watcher
 * @property {MutationObserver} observer
 * @property {number} serial observers are told in the order they were made
 * @property {Function} callback
 * @property {Map<Node, Record<string, any>>} targets with the options for each
 * @property {MutationRecord[]} records
 */

/**
 * Those that are observing something.
 * @type {Set<Watcher>}
 */
const watchers = new Set();
let observersMade = 0;
let isQueued = false;

class MutationRecord {
  /** @param {Change} change */
  constructor(change) {
    const siblings = { previousSibling: null, nextSibling: null };
    Object.assign(
      this,
      { addedNodes: [], removedNodes: [], ...siblings, attributeName: null },
      change,
    );
  }
}

function notifyObservers() {
  isQueued = false;
  const due = [...watchers].filter(({ records }) => records.length > 0);
  for (const { observer, callback, records } of due.sort((a, b) => a.serial - b.serial)) {
    try {
      if (records.length > 0) callback.call(observer, records.splice(0), observer);
    } catch (error) {
      require('./failures').reportError(error);
    }
  }
}

/**
 * The options under which `watcher` asked for this change.
 * @param {Watcher} watcher
 * @param {Change} change
 */
function interestsOf({ targets }, { type, target, attributeName }) {
  const interests = [];
  for (let node = /** @type {Node | null} */ (target); node; node = node.parentNode) {
    const options = targets.get(node);
    if (!options?.[type] || (node !== target && !options.subtree)) continue;
    const isFilteredOut =
      attributeName && options.attributeFilter?.includes(attributeName) === false;
    if (!isFilteredOut) interests.push(options);
  }
  return interests;
}

/** @param {Change} change */
function recordChange(change) {
  const oldValueOption =
    change.type === 'attributes' ? 'attributeOldValue' : 'characterDataOldValue';
  for (const watcher of watchers) {
    const interests = interestsOf(watcher, change);
    if (interests.length === 0) continue;
    const keepsOld = interests.some((options) => options[oldValueOption]);
    watcher.records.push(
      new MutationRecord({ ...change, oldValue: (keepsOld ? change.oldValue : null) ?? null }),
    );
    if (!isQueued) native.queueMutations('MutationObserver', notifyObservers, watcher.callback);
    isQueued = true;
  }
}

/**
 * Runs `build` with no observer looking: for what counts as having been there all along.
 * @param {() => void} build
 */
function unobserved(build) {
  const all = [...watchers];
  watchers.clear();
  try {
    build();
  } finally {
    for (const watcher of all) watchers.add(watcher);
  }
}

class MutationObserver {
  /** @type {Watcher} */
  #watcher;

  /** @param {Function} callback */
  constructor(callback) {
    if (typeof callback !== 'function') throw new TypeError('MutationObserver needs a function');
    this.#watcher = {
      observer: this,
      serial: observersMade++,
      callback,
      targets: new Map(),
      records: [],
    };
  }

  /** @param {Node} target @param {Record<string, any>} [given] */
  observe(target, given = {}) {
    if (!owner.Node || !(target instanceof owner.Node))
      throw new TypeError('Only a Node can be observed');
    const options = { ...given };
    options.attributes ??= 'attributeOldValue' in given || 'attributeFilter' in given;
    options.characterData ??= 'characterDataOldValue' in given;
    if (!options.attributes && !options.characterData && !options.childList) {
      throw new TypeError("One of 'attributes', 'characterData' and 'childList' must be true");
    }
    this.#watcher.targets.set(target, options);
    watchers.add(this.#watcher);
  }

  takeRecords() {
    return this.#watcher.records.splice(0);
  }

  disconnect() {
    this.#watcher.targets.clear();
    this.#watcher.records.length = 0;
    watchers.delete(this.#watcher);
  }
}
MutationObserver.prototype.observe = api('observer.observe', MutationObserver.prototype.observe);

module.exports = { MutationObserver, MutationRecord, recordChange, unobserved };
