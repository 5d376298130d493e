// Timers as promises.
'use strict';

const { api } = require('../../core/native');
const { abortError, checkSignal, checkType, codedError } = require('../../shared/errors');
const timers = require('./callbacks');

/**
 * @typedef {object} Signal
 * @property {boolean} aborted
 * @property {unknown} reason
 * @property {(type: string, listener: () => void) => void} addEventListener
 * @property {(type: string, listener: () => void) => void} removeEventListener
 */
/** @typedef {{signal?: Signal, ref?: boolean}} Options */

/**
 * Throws unless the options are well formed and the signal has not been aborted.
 * @param {unknown} delay
 * @param {Options} options
 */
function check(delay, options) {
  if (delay !== undefined) checkType(delay, 'delay', 'number');
  checkType(options, 'options', 'object');
  const { signal, ref = true } = options;
  checkSignal(signal);
  checkType(ref, 'options.ref', 'boolean');
  if (signal?.aborted) throw abortError(signal.reason);
}

/**
 * @template {{unref(): unknown}} Handle
 * @param {number | undefined} delay
 * @param {Options} options
 * @param {(resolve: (value: unknown) => void) => Handle} start
 * @param {(handle: Handle) => void} clear
 * @returns {Promise<unknown>}
 */
function wait(delay, options, start, clear) {
  /** @type {Signal | undefined} */
  let signal;
  let abort = () => {};
  const promise = new Promise((resolve, reject) => {
    check(delay, options);
    const handle = start(resolve);
    if (options.ref === false) handle.unref();
    signal = options.signal;
    abort = () => {
      clear(handle);
      reject(abortError(signal?.reason));
    };
    if (signal) require('../../shared/event-target').listenForAbort(signal, abort);
  });
  if (!signal) return promise;
  // Node passes the outcome through a promise of its own, a finally() and a then() as it takes the
  // listener off, and a script can see how many microtasks that takes.
  return new Promise((resolve, reject) => {
    new Promise((pass, fail) => promise.then(pass, fail))
      .finally(() => signal?.removeEventListener('abort', abort))
      .then(resolve, reject);
  });
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
function setTimeout(delay, value, options = {}) {
  return wait(
    delay,
    options,
    (resolve) => timers.setTimeout(resolve, delay, value),
    timers.clearTimeout,
  );
}

/** @param {unknown} [value] @param {Options} [options] */
function setImmediate(value, options = {}) {
  return wait(
    undefined,
    options,
    (resolve) => timers.setImmediate(resolve, value),
    timers.clearImmediate,
  );
}

/**
 * Yields once for each beat, those that passed while nobody was waiting included.
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options = {}) {
  check(delay, options);
  const { signal } = options;
  let beats = 0;
  /** @type {((outcome?: unknown) => void) | undefined} */
  let wake;
  const interval = timers.setInterval(() => {
    beats++;
    wake?.();
    wake = undefined;
  }, delay);
  const abort = () => {
    timers.clearInterval(interval);
    wake?.(Promise.reject(abortError(signal?.reason)));
    wake = undefined;
  };
  if (options.ref === false) interval.unref();
  if (signal) require('../../shared/event-target').listenForAbort(signal, abort);
  try {
    while (!signal?.aborted) {
      if (beats === 0) await new Promise((resolve) => (wake = resolve));
      for (; beats > 0; beats--) yield value;
    }
    throw abortError(signal.reason);
  } finally {
    timers.clearInterval(interval);
    signal?.removeEventListener('abort', abort);
  }
}

class Scheduler {
  constructor() {
    throw codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
  }
}

/** @param {string} name @param {Function} body */
function schedulerMethod(name, body) {
  /** @this {unknown} @param {unknown[]} args */
  function method(...args) {
    if (this instanceof Scheduler) return body(...args);
    throw codedError(TypeError, 'ERR_INVALID_THIS', 'Value of "this" must be of type Scheduler');
  }
  return api(`scheduler.${name}`, method);
}

/** @param {number} delay @param {Options} [options] */
const waitFor = (delay, options) => setTimeout(delay, undefined, options);

Object.assign(Scheduler.prototype, {
  wait: schedulerMethod('wait', waitFor),
  yield: schedulerMethod('yield', () => setImmediate()),
});

exports.setTimeout = api('setTimeout', setTimeout);
exports.setImmediate = api('setImmediate', setImmediate);
exports.setInterval = api('setInterval', setInterval);
exports.scheduler = Object.create(Scheduler.prototype);
