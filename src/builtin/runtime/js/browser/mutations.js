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
 * @property {Map<Node, Set<Node>>} leavers nodes that have left an observed subtree, with the targets
 *   that they were below. They stay observed until the observer's next turn.
 * @property {MutationRecord[]} records
 */

/**
 * Those that are observing something.
 * @type {Set<Watcher>}
 */
const watchers = new Set();
/**
 * Those that have a turn in the queued microtask, whether or not they have records by then.
 * @type {Set<Watcher>}
 */
const due = new Set();
let observersMade = 0;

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
  const round = [...due].sort((a, b) => a.serial - b.serial);
  due.clear();
  for (const { observer, callback, leavers, records } of round) {
    leavers.clear();
    try {
      if (records.length > 0) callback.call(observer, records.splice(0), observer);
    } catch (error) {
      require('./failures').reportError(error);
    }
  }
}

/** @param {Watcher} watcher */
function makeDue(watcher) {
  if (due.size === 0) native.queueMutations('MutationObserver', notifyObservers, watcher.callback);
  due.add(watcher);
}

/**
 * The watcher's targets that `start` is, is below, or has only just left.
 * @param {Watcher} watcher
 * @param {Node} start
 */
function targetsOver({ targets, leavers }, start) {
  const found = [];
  for (let node = /** @type {Node | null} */ (start); node; node = node.parentNode) {
    if (targets.has(node)) found.push(node);
    if (leavers.size > 0) found.push(...(leavers.get(node) ?? []));
  }
  return found;
}

/**
 * The options under which `watcher` asked for this change.
 * @param {Watcher} watcher
 * @param {Change} change
 */
function interestsOf(watcher, { type, target, attributeName }) {
  const interests = [];
  for (const node of targetsOver(watcher, target)) {
    const options = watcher.targets.get(node);
    if (!options?.[type] || (node !== target && !options.subtree)) continue;
    const isFilteredOut =
      attributeName && options.attributeFilter?.includes(attributeName) === false;
    if (!isFilteredOut) interests.push(options);
  }
  return interests;
}

/** @param {Change} change */
function recordChange(change) {
  native.invalidate();
  const oldValueOption =
    change.type === 'attributes' ? 'attributeOldValue' : 'characterDataOldValue';
  for (const watcher of watchers) {
    const interests = interestsOf(watcher, change);
    if (interests.length === 0) continue;
    const keepsOld = interests.some((options) => options[oldValueOption]);
    watcher.records.push(
      new MutationRecord({ ...change, oldValue: (keepsOld ? change.oldValue : null) ?? null }),
    );
    makeDue(watcher);
  }
}

/** @param {Node} parent @param {Node[]} nodes the children that it has just lost */
function noteRemoval(parent, nodes) {
  for (const watcher of nodes.length > 0 ? watchers : []) {
    const above = targetsOver(watcher, parent).filter((node) => watcher.targets.get(node)?.subtree);
    if (above.length === 0) continue;
    for (const node of nodes)
      watcher.leavers.set(node, new Set([...(watcher.leavers.get(node) ?? []), ...above]));
    makeDue(watcher);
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
      leavers: new Map(),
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
    for (const above of this.#watcher.leavers.values()) above.delete(target);
    watchers.add(this.#watcher);
  }

  takeRecords() {
    return this.#watcher.records.splice(0);
  }

  disconnect() {
    this.#watcher.targets.clear();
    this.#watcher.leavers.clear();
    this.#watcher.records.length = 0;
    watchers.delete(this.#watcher);
  }
}
MutationObserver.prototype.observe = api('observer.observe', MutationObserver.prototype.observe);

module.exports = { MutationObserver, MutationRecord, noteRemoval, recordChange, unobserved };
