// Node's timers and immediates. These objects are only handles: the loop keeps the lists.
'use strict';

const { api, binding } = require('../../core/native');

const native = /** @type {import('../../core/bindings').Timers} */ (binding('timers'));

const MAX_DELAY_MS = 2 ** 31 - 1;
const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const DISPOSE = Reflect.get(Symbol, 'dispose') ?? Symbol.for('nodejs.dispose');

/**
 * The timers that were turned into a number, which clearTimeout then takes.
 * @type {Map<string, Timeout>}
 */
const numbered = new Map();
/** Those that are over are dropped whenever the map has doubled. */
let sweepAtSize = 64;
/** The warnings that Node gives only once. */
const warned = new Set();

/** @param {unknown} callback */
function refuse(callback) {
  return require('../../shared/errors').invalidArgType('callback', 'of type function', callback);
}

/** @param {number} delay one that is out of range */
function warnOfDelay(delay) {
  const [type, problem] =
    delay > MAX_DELAY_MS
      ? ['TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer']
      : delay < 0
        ? ['TimeoutNegativeWarning', 'is a negative number']
        : ['TimeoutNaNWarning', 'is not a number'];
  if (warned.has(type)) return;
  if (!(delay > MAX_DELAY_MS)) warned.add(type);
  require('../../core/host').warn(`${delay} ${problem}.\nTimeout duration was set to 1.`, type);
}

class Timeout {
  /** @type {Function | null} */
  #callback;
  #delay;
  #repeats;
  #ref = true;
  #id;

  /**
   * @param {Function} callback
   * @param {any} after
   * @param {unknown[] | undefined} args
   * @param {boolean} repeats
   */
  constructor(callback, after, args, repeats) {
    if (typeof callback !== 'function') throw refuse(callback);
    const delay = after === undefined ? 0 : after * 1;
    if (!(delay >= 0 && delay <= MAX_DELAY_MS)) warnOfDelay(delay);
    this._timerArgs = args;
    this._destroyed = false;
    this.#callback = callback;
    this.#delay = delay;
    this.#repeats = repeats;
    this.#id = this._task = native.setTimer(
      callback,
      this,
      args,
      delay,
      repeats,
      repeats ? 'setInterval' : 'setTimeout',
    );
  }

  /** Starts over as a new task, unless it was cleared. */
  #restart() {
    native.cancel(this._task);
    if (!this.#callback) return;
    // Node forgets a timer's number once it has fired.
    if (this._destroyed) numbered.delete(`${this.#id}`);
    const args = this._timerArgs;
    this._task = native.setTimer(this.#callback, this, args, this.#delay, this.#repeats, 'refresh');
    this._destroyed = false;
    if (!this.#ref) native.setRef(this._task, false);
  }

  refresh() {
    if (!native.refresh(this._task)) this.#restart();
    return this;
  }

  ref() {
    if (#delay in this) native.setRef(this._task, (this.#ref = true));
    return this;
  }

  unref() {
    if (#delay in this) native.setRef(this._task, (this.#ref = false));
    return this;
  }

  hasRef() {
    return this.#ref;
  }

  close() {
    this._destroyed = true;
    this.#callback = null;
    native.cancel(this._task);
    return this;
  }

  // Node's private fields, which old libraries read and write to stop or change a timer.

  get _onTimeout() {
    return this.#callback;
  }

  set _onTimeout(callback) {
    this.#callback = typeof callback === 'function' ? callback : null;
    if (!this._destroyed) this.#restart();
  }

  get _idleTimeout() {
    if (!this.#callback) return -1;
    return this.#delay >= 1 && this.#delay <= MAX_DELAY_MS ? this.#delay : 1;
  }

  set _idleTimeout(delay) {
    if (delay < 0) this.close();
  }

  get _repeat() {
    return this.#repeats ? this._idleTimeout : null;
  }

  set _repeat(delay) {
    if (!delay) {
      this.close();
      return;
    }
    this.#repeats = true;
    this.#delay = delay;
    if (!this._destroyed) this.#restart();
  }

  /** @param {number} depth @param {object} options @param {Function} inspect */
  [INSPECT](depth, options, inspect) {
    const { _idleTimeout, _onTimeout, _timerArgs, _repeat, _destroyed } = this;
    const fields = { _idleTimeout, _onTimeout, _timerArgs, _repeat, _destroyed };
    return depth < 0 ? '[Timeout]' : `Timeout ${inspect(fields, { ...options, depth })}`;
  }

  [Symbol.toPrimitive]() {
    if (numbered.size >= sweepAtSize) {
      for (const [id, timer] of numbered) if (timer._destroyed) numbered.delete(id);
      sweepAtSize = Math.max(sweepAtSize, 2 * numbered.size);
    }
    numbered.set(`${this.#id}`, this);
    return this.#id;
  }

  /** @param {unknown} timer anything: what is no timer is ignored */
  static clear(timer) {
    if (typeof timer === 'number' || typeof timer === 'string') numbered.get(`${timer}`)?.close();
    else if (typeof timer === 'object' && timer !== null && #delay in timer) timer.close();
  }
}

class Immediate {
  #ref = true;

  /** @param {Function} callback @param {unknown[] | undefined} args */
  constructor(callback, args) {
    if (typeof callback !== 'function') throw refuse(callback);
    /** @type {Function | null} */
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    this._task = native.setImmediate(callback, this, args, 'setImmediate');
  }

  ref() {
    native.setRef(this._task, (this.#ref = true));
    return this;
  }

  unref() {
    native.setRef(this._task, (this.#ref = false));
    return this;
  }

  hasRef() {
    return this.#ref && !this._destroyed;
  }

  /** @param {unknown} immediate anything: what is no immediate is ignored */
  static clear(immediate) {
    if (typeof immediate !== 'object' || immediate === null || !(#ref in immediate)) return;
    immediate._destroyed = true;
    immediate._onImmediate = null;
    native.cancel(immediate._task);
  }
}

for (const Handle of [Timeout, Immediate]) {
  /** @this {unknown} */
  const value = function () {
    Handle.clear(this);
  };
  Object.defineProperty(Handle.prototype, DISPOSE, { value, writable: true, configurable: true });
}

/** @param {string} name @param {boolean} repeats */
function timerFunction(name, repeats) {
  /** @param {Function} callback @param {unknown} [delay] @param {unknown[]} args */
  const set = (callback, delay, ...args) =>
    new Timeout(callback, delay, args.length > 0 ? args : undefined, repeats);
  return api(name, set);
}

/** @param {Function} callback @param {unknown[]} args */
function setImmediate(callback, ...args) {
  return new Immediate(callback, args.length > 0 ? args : undefined);
}

exports.setTimeout = timerFunction('setTimeout', false);
exports.setInterval = timerFunction('setInterval', true);
exports.setImmediate = api('setImmediate', setImmediate);
exports.clearTimeout = api('clearTimeout', Timeout.clear);
exports.clearInterval = api('clearInterval', Timeout.clear);
exports.clearImmediate = api('clearImmediate', Immediate.clear);
