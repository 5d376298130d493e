// AbortController and AbortSignal.
'use strict';

const host = require('../core/host');
const { S_ } = require('../core/stored');
const { api, binding, browser } = require('../core/native');
const { DOMException } = require('./dom-exception');
const { codedError, invalidArgType, checkType, outOfRange } = require('./errors');
const { Event } = require('./event');
const {
  abortListenerRemoved,
  defineHandlers,
  dispatch,
  EventTarget,
  whenAborted,
} = require('./event-target');

const timers = /** @type {import('../core/bindings').Timers} */ (binding('timers'));

const MAX_DELAY_MS = 2 ** 32 - 1;
const custom = Symbol.for('nodejs.util.inspect.custom');
/** Only this file can pass it, so only this file can make a signal. */
const permit = Symbol('permit');

/**
 * @typedef {object} State
 * @property {boolean} aborted
 * @property {unknown} reason
 * @property {(() => void)[]} cleanups run before the listeners
 * @property {AbortSignal[]} [sources] for a signal from AbortSignal.any(): those it follows
 * @property {number} [leaver] the last task that stopped listening
 * @property {Set<AbortSignal>} followers
 */

/** @type {(signal: AbortSignal) => State} */
let stateOf;

/**
 * @param {string} name
 * @param {object} fields
 * @param {number} depth how many levels are left to print
 * @param {any} options
 * @param {Function} inspect
 */
function show(name, fields, depth, options, inspect) {
  if (depth < 0) return `[${name}]`;
  return `${name} ${inspect(fields, { ...options, depth: options.depth - 1 })}`;
}

class AbortSignal extends EventTarget {
  /** @type {State} */
  #state = { aborted: false, reason: undefined, cleanups: [], followers: new Set() };

  static {
    stateOf = (signal) => {
      if (#state in Object(signal)) return signal.#state;
      throw codedError(
        TypeError,
        'ERR_INVALID_THIS',
        'Value of "this" must be of type AbortSignal',
      );
    };
  }

  /** @param {symbol} key */
  constructor(key) {
    if (key !== permit)
      throw codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
    super();
  }

  get aborted() {
    return stateOf(this).aborted;
  }

  get reason() {
    return stateOf(this).reason;
  }

  get [Symbol.toStringTag]() {
    return 'AbortSignal';
  }

  /** @param {() => void} cleanup */
  [whenAborted](cleanup) {
    this.#state.cleanups.push(cleanup);
  }

  [abortListenerRemoved]() {
    this.#state.leaver = timers.currentTask();
  }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {Function} inspect
   */
  [custom](depth, options, inspect) {
    return show('AbortSignal', { aborted: this.aborted }, depth, options, inspect);
  }

  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal(permit);
    abort(signal, reason);
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    if (typeof signals !== 'object' || !signals?.[Symbol.iterator]) {
      throw invalidArgType('signals', 'an instance of Iterable', signals);
    }
    const given = [...signals];
    given.forEach((each, i) => checkSignal(each, `signals[${i}]`));
    const aborted = given.find((each) => each.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal(permit);
    signal.#state.sources = given.flatMap((each) => each.#state.sources ?? [each]);
    for (const source of signal.#state.sources) source.#state.followers.add(signal);
    return signal;
  }

  static timeout = api('AbortSignal.timeout', timeout);
}
defineHandlers(AbortSignal.prototype, ['abort']);

/** @param {unknown} signal @param {string} name */
function checkSignal(signal, name) {
  if (!(signal instanceof AbortSignal))
    throw invalidArgType(name, 'an instance of AbortSignal', signal);
}

/**
 * All that follow the signal read as aborted before any listener hears of it.
 * @param {AbortSignal} signal
 * @param {unknown} reason
 * @param {() => void} [afterListener]
 */
function abort(signal, reason, afterListener) {
  if (signal.aborted) return;
  if (reason === undefined) {
    const message = browser ? 'signal is aborted without reason' : 'This operation was aborted';
    reason = new DOMException(message, 'AbortError');
  }
  const affected = [signal, ...stateOf(signal).followers].filter((each) => !each.aborted);
  for (const each of affected) Object.assign(stateOf(each), { aborted: true, reason });
  for (const each of affected) {
    timers.missAbort(stateOf(each).leaver ?? 0);
    for (const cleanup of stateOf(each).cleanups.splice(0)) cleanup();
    dispatch(each, new Event('abort'), { isTrusted: true, afterListener });
  }
}

/**
 * In Node the timer does not keep the loop alive.
 * @param {number} delay
 * @returns {AbortSignal}
 */
function timeout(delay) {
  checkType(delay, 'delay', 'number');
  if (!Number.isInteger(delay)) throw outOfRange('delay', 'an integer', delay);
  if (delay < 0 || delay > MAX_DELAY_MS)
    throw outOfRange('delay', `>= 0 && <= ${MAX_DELAY_MS}`, delay);
  const signal = new AbortSignal(permit);
  function abortOnTimeout() {
    const message = browser ? 'signal timed out' : 'The operation was aborted due to timeout';
    abort(signal, new DOMException(message, 'TimeoutError'), host.afterListener);
  }
  const task = timers.setTimer(abortOnTimeout, undefined, [], delay, false, 'AbortSignal.timeout');
  if (!browser) timers.setRef(task, false);
  return signal;
}

class AbortController {
  #signal = new AbortSignal(permit);

  get signal() {
    return this.#signal;
  }

  get [Symbol.toStringTag]() {
    return 'AbortController';
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.#signal, reason);
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {Function} inspect
   */
  [custom](depth, options, inspect) {
    return show('AbortController', { signal: this.signal }, depth, options, inspect);
  }
}
AbortController.prototype.abort = api('controller.abort', AbortController.prototype.abort);

/**
 * What C can read of a signal without running a getter.
 * @param {{aborted: boolean}} signal
 * @returns {{aborted: boolean}}
 */
function plainStateOf(signal) {
  if (signal instanceof AbortSignal) return stateOf(signal);
  if ('value' in (Object.getOwnPropertyDescriptor(signal, 'aborted') ?? {})) return signal;
  throw require('../core/unsupported').unsupported(S_('a way to follow a home-made AbortSignal'));
}

module.exports = { AbortController, AbortSignal, plainStateOf };
